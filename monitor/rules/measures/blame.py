"""Turns low kappas between pairs into one episode for each cause: a rater, a pair or the team."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from monitor.findings import Moment, Size
from monitor.ratings import Bools, Codebook, Floats
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Event, Recovery
from monitor.rules.measures.kappas import Comparisons, is_weighted
from monitor.rules.measures.pairs import NEIGHBOURS
from monitor.rules.measures.phrases import share_of
from monitor.rules.memory import Memory
from monitor.stats.intervals import ratio
from monitor.wording import coefficient, counted, listed

# Squared steps on a scale vary about as much as a yes-or-no outcome with this mean.
WEIGHTED_CHANCE = 0.4

_CLEARLY_WORSE = 0.15  # in kappa with the other raters
_NOBODY, _TEAM = -1, -2


@dataclass(frozen=True)
class PairTurn:
    entry: int  # among the chunk's comparisons
    is_breach: bool
    n: int  # the items on which it rests
    observed: float
    onset: Moment
    examples: tuple[int, ...]


class Blame:
    def __init__(self, memory: Memory, codebook: Codebook, floor: float) -> None:
        self._codebook, self._floor = codebook, floor
        pairs = NEIGHBOURS.size(len(codebook.raters))
        self._members = np.array([NEIGHBOURS.raters(key) for key in range(pairs)]).reshape(-1, 2)
        self._distances = memory.array("distances", (pairs, 2), np.float32)  # observed, expected
        self._cause = memory.array("cause", (pairs, 2), np.int32, _NOBODY)  # of each low pair

    def fold(self, chunk: Chunk, seen: Comparisons, turns: Iterable[PairTurn]) -> Iterator[Event]:
        keys = seen.streams.spread(seen.streams.keys)
        distances = np.column_stack([seen.observed, seen.expected]) * seen.n[:, None]
        low = Counter(map(tuple, self._cause[self._cause[:, 0] != _NOBODY].tolist()))
        for turn in sorted(turns, key=lambda each: (seen.position[each.entry], each.entry)):
            key, position = keys[turn.entry], seen.position[turn.entry]
            if not turn.is_breach:
                cause, self._cause[key] = tuple(self._cause[key].tolist()), _NOBODY
                low[cause] -= 1
                if not low[cause]:
                    del low[cause]
                    yield Recovery(self._subject(*cause), chunk.moment(position))
                continue
            suspects = {*NEIGHBOURS.raters(key), _TEAM}
            if explaining := [cause for cause in low if suspects.intersection(cause)]:
                self._cause[key] = min(explaining)
                low[min(explaining)] += 1
                continue
            known = np.add.reduceat(seen.position <= position, seen.streams.firsts, dtype=int)
            latest = (seen.streams.firsts + known - 1)[known > 0]
            self._distances[keys[latest]] = distances[latest]
            yield self._breach(chunk, seen, turn, key)
            low[tuple(self._cause[key].tolist())] += 1
        self._distances[seen.streams.keys] = distances[seen.streams.lasts]

    def _subject(self, a: int, b: int) -> str:
        return "team" if a == _TEAM else listed(sorted({self._codebook.raters[k] for k in (a, b)}))

    def _kappa(self, pairs: Bools) -> float:
        observed, expected = self._distances[pairs].sum(axis=0, dtype=float)
        return float(1 - ratio(observed, expected))

    def _breach(self, chunk: Chunk, seen: Comparisons, turn: PairTurn, key: int) -> Breach:
        names = self._codebook.raters
        pair = sorted(self._members[key].tolist(), key=names.__getitem__)
        has = [(self._members == rater).any(axis=1) for rater in pair]
        with_others: Floats = np.array([self._kappa(each & ~(has[0] & has[1])) for each in has])
        worse = int(with_others.argmin())
        rest, both = self._kappa(~has[worse]), listed([names[rater] for rater in pair])
        items = "shared item" if chunk.log.anchor is None else "anchor"
        size = self._size(turn, float(seen.expected[turn.entry]))
        summary = (
            f"{both} reach a kappa of {coefficient(size.value)} on {counted(turn.n, items)}, "
            f"under the floor of {self._floor:g}."
        )
        cause, flagged = pair, pair
        next_step = f"Have {both} talk through the {items}s that they answered differently."
        if rest < self._floor:
            cause = [_TEAM, _TEAM]
            summary += f" The rest of the team is low too, at {coefficient(rest)}."
            next_step = f"Review the guidelines with the whole team, using the disputed {items}s."
        elif with_others[worse] < min(rest, with_others[1 - worse]) - _CLEARLY_WORSE:
            cause, flagged = [pair[worse]] * 2, [pair[worse]]
            name = names[pair[worse]]
            summary += (
                f" {name} is the one out of step: {coefficient(with_others[worse])} with the "
                f"others, who reach {coefficient(rest)} among themselves."
            )
            next_step = f"Go through the {items}s that {name} answered differently with them."
        self._cause[key] = cause
        return Breach(
            subject=self._subject(*cause),
            raters=tuple(flagged),
            diagnosis="low agreement",
            summary=summary,
            next_step=next_step,
            size=size,
            onset=turn.onset,
            at=chunk.moment(seen.position[turn.entry]),
            examples=turn.examples,
        )

    def _size(self, turn: PairTurn, expected: float) -> Size:
        """The interval is that of the share of disagreements, with chance taken as known."""
        weighted = is_weighted(self._codebook.scale)
        chance = WEIGHTED_CHANCE if weighted else expected
        share = share_of(min(turn.observed / expected * chance, 1) * turn.n, turn.n, "")
        figures = [max(1 - each / chance, -1) for each in (share.value, share.high, share.low)]
        value, low, high = figures
        return Size(value, low, high, "weighted kappa" if weighted else "kappa")
