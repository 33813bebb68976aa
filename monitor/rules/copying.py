"""Two raters are more alike than the task allows.

What the task allows is read from a third rater's answer on the same item, scaled down to what the
panel's closest other pairs achieve. So easy items and a poor third rater explain nothing away and
accuse nobody, and items with only two answers say nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from monitor.config.rules import PatternRule
from monitor.ratings import Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.looks import between_looks
from monitor.rules.measures.pairs import Band
from monitor.rules.measures.phrases import share_of
from monitor.rules.watch import Observations, Turn, Watch
from monitor.stats.codes import sort_by
from monitor.stats.intervals import ratio
from monitor.wording import counted, listed, percent

PAIRS = Band(128)

# A healthy pair differs at least this share as often as the task allows. Each difference counts
# against copying by the second figure, which tunes the test to a tenth as often.
_HEALTHY, _PER_DIFFERENCE = 0.45, -1.5
_TRIO = 0.6  # with a single colleague, two good raters look much like two who copy
_GUESSING = 0.85  # a single colleague who differs this share as often as chance shows nothing
_CLOSEST = 8  # the reference is the closest pair in so many
_FEWEST_ITEMS, _RECENT_ITEMS = 16, 64
# How many of an item's earlier answers each one meets, in a log's first ratings and afterwards.
_DEPTH, _FIRST_RATINGS, _LATER_DEPTH = 32, 1 << 18, 6


class _Answers(NamedTuple):
    rater: Ints
    label: Ints

    def take(self, chosen: Ints) -> "_Answers":
        return _Answers(self.rater.take(chosen), self.label.take(chosen))


class _Comparisons(NamedTuple):
    """Two raters' answers on an item beside a third's, in time order."""

    position: Ints
    outcome: Ints  # the pair's key, then a bit each: the third differs, and the pair differ

    def within(self, piece: slice) -> "_Comparisons":
        first, end = np.searchsorted(self.position, [piece.start, piece.stop])
        return _Comparisons(self.position[first:end], self.outcome[first:end])


class Copying(Detector):
    """Counts for every pair pick out the few that are worth a sequential test."""

    def __init__(self, setup: Setup[PatternRule]) -> None:
        memory, self._names = setup.memory, setup.codebook.raters
        pairs = PAIRS.size(len(self._names))
        self._clock = memory.array("clock", 2, np.int64)
        self._labels = memory.array("labels", len(setup.codebook.scale.labels), np.int64)
        self._recent = memory.array("recent", (pairs, 4), np.int32)
        self._allowed = memory.array("allowed", pairs, np.uint8)  # in 255ths; 0 if not under test
        self._is_open = memory.array("is open", pairs, bool)
        self._watch = Watch(memory, setup.budget, tallies=2)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        comparisons = list(_comparisons(chunk))
        for piece, is_due in between_looks(len(chunk), self._clock):
            if is_due:
                self._look(crowd=int(chunk.crowd[piece.start]))
            parts = (each.within(piece) for each in comparisons)
            position, outcome = map(np.concatenate, zip(*parts, strict=True))
            np.add.at(self._recent.reshape(-1), outcome, np.int32(1))
            if chunk.crowd[piece.start] <= 3:
                self._labels += np.bincount(chunk.ratings.label[piece], minlength=len(self._labels))
            if len(tested := np.flatnonzero((self._allowed > 0).take(outcome >> 2))):
                order, position = sort_by(position[tested])
                yield from self._test(chunk, position, outcome[tested[order]])

    def _look(self, crowd: int) -> None:
        n = np.einsum("ij->i", self._recent)
        pairs = np.flatnonzero(n >= _FEWEST_ITEMS)
        recent, n = self._recent[pairs], n[pairs]
        differs, third = (recent[:, 1] + recent[:, 3]) / n, (recent[:, 2] + recent[:, 3]) / n
        allowed = np.nan_to_num(np.minimum(ratio(_closest_other(differs), third), 1))
        if crowd <= 3:
            chance = 1 - (ratio(self._labels, self._labels.sum()) ** 2).sum()
            allowed *= _TRIO * (third < _GUESSING * chance)
        self._allowed[~self._is_open] = 0
        is_suspect = (differs < _HEALTHY * allowed * third) & ~self._is_open[pairs]
        self._allowed[pairs[is_suspect]] = allowed[is_suspect] * 255
        self._recent[pairs] = np.rint(recent * np.minimum(_RECENT_ITEMS / n, 1)[:, None])

    def _test(self, chunk: Chunk, position: Ints, outcome: Ints) -> Iterator[Event]:
        pair, third, differs = outcome >> 2, outcome >> 1 & 1, outcome & 1
        healthy = _HEALTHY * self._allowed[pair] / 255
        evidence = (
            third * np.log1p(-healthy * np.expm1(_PER_DIFFERENCE)) + differs * _PER_DIFFERENCE
        )
        seen = Observations(
            position,
            pair,
            evidence,
            rivals=PAIRS.rivals(chunk.crowd[position]),
            recovery=-evidence / 2,
            tallies=[1 - differs, 1 - third],
            notable=third > differs,
        )
        turns = self._watch.fold(chunk, seen)
        for turn in sorted(turns, key=lambda each: (each.position, each.subject)):
            raters = PAIRS.raters(turn.subject)
            both = listed(sorted(self._names[rater] for rater in raters))
            named = {each for key in np.flatnonzero(self._is_open) for each in PAIRS.raters(key)}
            self._is_open[turn.subject] = turn.is_breach
            if not turn.is_breach:
                yield Recovery(both, turn.at)
            elif not named.issuperset(raters):
                yield _breach(both, raters, turn)


def _comparisons(chunk: Chunk) -> Iterator[_Comparisons]:
    """Every pair that an answer completes on its item, with a third rater."""
    answers, latest = _Answers(chunk.ratings.rater, chunk.ratings.label), chunk.earlier(1)
    lasts = _Answers(*np.empty((2, len(chunk)), dtype=np.int32))
    lasts.rater[latest.position], lasts.label[latest.position] = latest.rater, latest.label

    position, _, rater, label = chunk.earlier(2)
    new, last, old = answers.take(position), lasts.take(position), _Answers(rater, label)
    yield _compare(position, new, last, old)
    yield _compare(position, new, old, last)

    # An item's first two answers have waited for this third one.
    has_more = np.zeros(len(chunk), dtype=bool)
    has_more[chunk.earlier(3).position] = True
    waited = np.flatnonzero(~has_more.take(position))
    yield _compare(position.take(waited), last.take(waited), old.take(waited), new.take(waited))

    early = int(np.searchsorted(chunk.number, _FIRST_RATINGS))
    for back in range(3, (_DEPTH if early else _LATER_DEPTH) + 1):
        position, _, rater, label = chunk.earlier(back)
        if not len(position):
            return
        old = _Answers(rater, label)
        found = _compare(position, answers.take(position), old, lasts.take(position))
        yield found if back <= _LATER_DEPTH else found.within(slice(0, early))


def _compare(position: Ints, a: _Answers, b: _Answers, third: _Answers) -> _Comparisons:
    outcome = PAIRS.key(a.rater, b.rater) << 2
    outcome |= (third.label != a.label) * np.int8(2) | (a.label != b.label)
    is_pair = np.abs(a.rater - b.rater) <= PAIRS.width
    kept = slice(None) if is_pair.all() else np.flatnonzero(is_pair)
    return _Comparisons(position[kept], outcome[kept])


def _closest_other(differs: Floats) -> Floats:
    """For each pair, how often the closest of the other pairs differ; 1 if few are known."""
    if len(differs) < 3:
        return np.ones(len(differs))
    rank = (len(differs) - 2) // _CLOSEST
    closest, following = np.partition(differs, [rank, rank + 1])[rank : rank + 2]
    other: Floats = np.where(differs <= closest, following, closest)
    return other


def _breach(both: str, raters: tuple[int, ...], turn: Turn) -> Breach:
    alike, third_alike = turn.tallies
    size = share_of(alike, turn.count, "share of identical answers")
    return Breach(
        subject=both,
        raters=raters,
        diagnosis="too alike",
        summary=(
            f"{both} gave the same answer on {alike:,.0f} of {counted(turn.count, 'shared item')} "
            f"({percent(size.value)}), while other raters matched them on "
            f"{percent(third_alike / turn.count)}."
        ),
        next_step=(
            "Check whether they share an account or a tool, or can see each other's answers. "
            "Until then, count them as one rater."
        ),
        size=size,
        onset=turn.onset,
        at=turn.at,
        examples=turn.examples,
    )
