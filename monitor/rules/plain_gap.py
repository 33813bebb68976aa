"""A plain threshold: two raters' rolling rates are too far apart.

The task types in the rule's scope are pooled. With no scope, each group of types and each other
type is compared by itself. An episode belongs to whichever of the two raters is further from the
middle of the panel, so that one outlier gives one alert.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from monitor.config.rules import PlainGapRule
from monitor.findings import Size
from monitor.ratings import ONLY_TASK_TYPE, Bools, Codebook, Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.latch import Latch
from monitor.rules.measures.phrases import as_typed, on_scope, share_of
from monitor.rules.measures.rolling import RollingRates
from monitor.rules.streams import Streams
from monitor.wording import percent

_RATERS_PER_STRIDE = 8  # a larger panel is compared less often than at every rating
_SLAB_CELLS = 1 << 19  # looks x raters x rates at a time
_NOBODY = -1
_CROSSING = np.dtype(
    [
        *((name, np.int32) for name in ("position", "stratum", "rate")),
        *((name, np.int32, (2,)) for name in ("raters", "hits", "n")),  # the subject's come first
        ("is_outlier", bool),
    ]
)


@dataclass(frozen=True)
class _Stratum:
    names: tuple[str, ...]
    rates: RollingRates


class PlainGap(Detector):
    def __init__(self, setup: Setup[PlainGapRule]) -> None:
        rule, codebook = self._rule, self._codebook = setup.rule, setup.codebook
        names = _stratum_names(codebook, rule)
        distinct = list(dict.fromkeys(names))
        self._stratum_of = np.array([distinct.index(each) for each in names])
        rolling = partial(RollingRates, codebook=codebook, window=rule.window)
        self._strata = [
            _Stratum(each, rolling(setup.memory.section(f"stratum{index}")))
            for index, each in enumerate(distinct)
        ]
        self._seen = setup.memory.array("seen", len(distinct), np.int64)
        self._named_with = setup.memory.array("named with", len(codebook.raters), int, _NOBODY)
        self._latch = Latch(setup.memory, len(codebook.raters), rule.window)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        stratum = self._stratum_of[chunk.ratings.task_type]
        found = [np.zeros(0, _CROSSING)]
        for index in np.unique(stratum).tolist():
            found.extend(self._crossings(chunk, index, np.flatnonzero(stratum == index)))
        crossings = np.concatenate(found)

        # Every rating counts towards its rater's quiet spell, unless a crossing follows it.
        position = np.append(np.arange(len(chunk)), crossings["position"])
        subject = np.append(chunk.ratings.rater, crossings["raters"][:, 0])
        by_time = np.argsort(position, kind="stable")
        streams = Streams.of(subject[by_time])
        entries = by_time[streams.order]
        opens = np.append(np.zeros(len(chunk), bool), crossings["is_outlier"])[entries]
        turns = self._latch.fold(streams, entries >= len(chunk), opens)
        for turn, is_breach in sorted(turns, key=lambda each: position[entries[each[0]]]):
            entry = entries[turn]
            rater = subject[entry]
            if not is_breach:
                self._named_with[rater] = _NOBODY
                yield Recovery(self._codebook.raters[rater], chunk.moment(entry))
                continue
            crossing = crossings[entry - len(chunk)]
            if self._named_with[crossing["raters"][1]] != rater:
                self._named_with[rater] = crossing["raters"][1]
                yield self._breach(chunk, crossing)

    def _crossings(self, chunk: Chunk, stratum: int, positions: Ints) -> Iterator[np.ndarray]:
        rates, piece = self._strata[stratum].rates, chunk[positions]
        raters, rater = len(rates.n), piece.ratings.rater
        before = rates.hits.copy(), rates.n.copy()
        hits, n = (np.concatenate(each) for each in zip(before, rates.fold(piece), strict=True))
        rate = hits / n[:, None].clip(1)
        rate[n < self._rule.min_n] = np.nan
        count = self._seen[stratum] + np.arange(1, len(piece) + 1)
        self._seen[stratum] = count[-1]
        looks = np.flatnonzero(count % (piece.crowd // _RATERS_PER_STRIDE + 1) == 0)
        slab_size = _SLAB_CELLS // hits[:raters].size + 1
        for slab, latest in _latest_windows(rater, looks, raters, slab_size):
            for column in range(len(rates.names)):
                look, pair, is_outlier = self._apart(rate[latest, column], rater[slab])
                windows = latest[look[:, None], pair]
                found = np.zeros(len(look), _CROSSING)
                found["position"], found["stratum"] = positions[slab[look]], stratum
                found["rate"], found["raters"], found["is_outlier"] = column, pair, is_outlier
                found["hits"], found["n"] = hits[windows, column], n[windows]
                yield found

    def _apart(self, rate: Floats, active: Ints) -> tuple[Ints, Ints, Bools]:
        """Set the extreme raters, and the one who just rated, against whoever is furthest away."""
        look, known = np.arange(len(rate))[:, None], ~np.isnan(rate)
        lowest = np.where(known, rate, np.inf).argmin(axis=1, keepdims=True)
        highest = np.where(known, rate, -np.inf).argmax(axis=1, keepdims=True)
        count = known.sum(axis=1, keepdims=True)
        middle = np.sort(rate)[look, np.hstack([(count - 1) // 2, count // 2])].mean(1)[:, None]
        one = np.hstack([lowest, highest, active[:, None]])
        is_high = 2 * rate[look, one] > rate[look, lowest] + rate[look, highest]
        other = np.where(is_high, lowest, highest)
        own, theirs = rate[look, one], rate[look, other]
        lead = (np.abs(own - middle) - np.abs(theirs - middle)).round(9)
        is_outlier = (lead > 0) | ((lead == 0) & (one < other))
        apart = np.abs(own - theirs).round(9) > self._rule.above
        return np.nonzero(apart)[0], np.stack([one, other], axis=2)[apart], is_outlier[apart]

    def _breach(self, chunk: Chunk, crossing: np.void) -> Breach:
        stratum, at = self._strata[crossing["stratum"]], int(crossing["position"])
        answer = stratum.rates.names[crossing["rate"]]
        windows = zip(*(crossing[name].tolist() for name in ("raters", "hits", "n")), strict=True)
        sides = sorted(windows, key=lambda each: each[1] / each[2], reverse=True)
        high, low = (share_of(hits, n, "") for _, hits, n in sides)
        first, second = (self._codebook.raters[rater] for rater, _, _ in sides)
        counts = [f"{percent(hits / n)} ({hits:,} of {n:,})" for _, hits, n in sides]
        gap = high.value - low.value
        return Breach(
            subject=self._codebook.raters[crossing["raters"][0]],
            raters=tuple(crossing["raters"].tolist()),
            diagnosis="far apart",
            summary=(
                f"{first} and {second} are {gap * 100:.1f} points apart{on_scope(stratum.names)}: "
                f"{first} said {answer} to {counts[0]} and {second} to {counts[1]}. "
                f"The limit is {as_typed(self._rule.above).removesuffix('%')} points."
            ),
            next_step=f"Have {first} and {second} rate a few of the same items, and compare.",
            size=Size(  # Newcombe's (1998) interval
                gap,
                gap - math.hypot(high.value - high.low, low.high - low.value),
                gap + math.hypot(high.high - high.value, low.value - low.low),
                f"difference in rolling {answer} rate",
            ),
            onset=chunk.moment(at),
            at=chunk.moment(at),
            task_types=stratum.rates.task_types(chunk.number[at]),
            examples=stratum.rates.examples(
                sides[0][0], chunk.number[at], crossing["rate"], is_hit=True
            ),
        )


def _stratum_names(codebook: Codebook, rule: PlainGapRule) -> list[tuple[str, ...]]:
    """For each task type, the names under which it is compared."""
    group_of = {code: name for name, codes in codebook.groups.items() for code in codes}
    names = [group_of.get(code, name) for code, name in enumerate(codebook.task_types)]
    return [rule.task_types or ((name,) if name != ONLY_TASK_TYPE else ()) for name in names]


def _latest_windows(
    rater: Ints, looks: Ints, raters: int, slab_size: int
) -> Iterator[tuple[Ints, Ints]]:
    """Some looks, and each rater's latest window at them: a carried one, or a new answer's."""
    carried, start = np.arange(raters), 0
    for first in range(0, len(looks), slab_size):
        slab = looks[first : first + slab_size]
        answers = np.arange(start, slab[-1] + 1)
        latest = np.tile(carried, (len(slab), 1))
        np.maximum.at(latest, (np.searchsorted(slab, answers), rater[answers]), raters + answers)
        latest = np.maximum.accumulate(latest)
        carried, start = latest[-1], slab[-1] + 1
        yield slab, latest
