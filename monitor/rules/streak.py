"""A rater stays on one label for longer than the items explain.

The test counts switches of label. On an item that a colleague answered, a switch is expected if
their label is not the rater's previous one, so a sorted queue explains its own runs. Whoever leads
a queue is judged as the others catch up. Until raters' work overlaps, the panel's rates on the task
type stand in for a colleague, unless most colleagues are in a run too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from monitor.config.rules import PatternRule
from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.looks import between_looks
from monitor.rules.measures.phrases import share_of
from monitor.rules.measures.poll import Poll
from monitor.rules.streams import Streams
from monitor.rules.watch import Observations, Turn, Watch
from monitor.stats.codes import sort_by
from monitor.wording import percent

BLOCK = 16  # answers to an observation

# A healthy rater switches at least this share as often as expected. AR(1) noise of 0.3 leaves 0.8.
_HEALTHY = 0.75
# Streaks come in spells, so a block's likelihood ratio is a mixture. Each part is its weight, and
# the rater's switches as a share of a healthy number.
_SPELLS = ((0.4, 1.0), (0.25, 0.27), (0.35, 0.0))
# Seldom using a rare label is no streak: expected switches short of this share count against one.
_RARE, _PER_MISSING_SWITCH = 0.25, -0.5
_MOST_PER_BLOCK = 6.0
_RECOVERED, _RECOVERY_WEIGHT = 0.6, 0.2

_FEWEST_OF_TYPE = _FEWEST_OF_RATER = 20
_OVERLAPPING = 0.4  # the share of some rater's items that a colleague had answered first
_IN_RUN = 0.6  # of the expected switches
_FEW = 3  # of a block
_MOST_SURPRISE = 1.25  # the chance of leaving a label, over the task type's rate of switches
_NONE = -1


class _Blocks(NamedTuple):
    position: Ints
    rater: Ints
    evidence: Floats
    judged: Floats
    switches: Floats
    expected: Floats
    ends_in_repeat: Bools


class Streak(Detector):
    def __init__(self, setup: Setup[PatternRule]) -> None:
        memory, codebook = setup.memory, setup.codebook
        self._names, raters = codebook.raters, len(codebook.raters)
        cells = len(codebook.task_types), len(codebook.scale.labels)
        self._clock = memory.array("clock", 2, np.int64)
        self._labels = memory.array("labels", cells, np.int64)
        self._chance = memory.array("chance", cells, np.float32, _NONE)  # of leaving each label
        self._switches = memory.array("switches", (cells[0], 2), np.int64)  # answers: no, and yes
        self._overlap = memory.array("overlap", (raters, 2), np.int64)  # answers: first, and not
        self._is_overlapping = memory.array("is overlapping", 1, bool)
        self._last, self._last_led = memory.array("last", (2, raters), np.int32, _NONE)
        self._unfinished = memory.array("unfinished", (raters, 6))
        self._unfinished_led = memory.array("unfinished led", (raters, 3))
        self._in_run = Poll(memory, raters)
        self._leads = memory.array("leads", raters, bool)
        self._watch = Watch(memory, setup.budget, tallies=3)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        own, leads, overlapping = self._own_blocks(chunk)
        seen = own
        if led := self._led_blocks(chunk, own, leads, overlapping):
            order = np.argsort(np.append(own.position, led.position), kind="stable")
            seen = _Blocks._make(np.append(*both)[order] for both in zip(own, led, strict=True))
        observations = Observations(
            seen.position,
            seen.rater,
            np.minimum(seen.evidence, _MOST_PER_BLOCK),
            rivals=chunk.crowd[seen.position],
            recovery=_RECOVERY_WEIGHT * (seen.switches - _RECOVERED * seen.expected),
            tallies=[seen.judged, seen.switches, seen.expected],
            notable=seen.ends_in_repeat,
        )
        for turn in self._watch.fold(chunk, observations):
            name = self._names[turn.subject]
            yield _breach(name, turn) if turn.is_breach else Recovery(name, turn.at)

    def _own_blocks(self, chunk: Chunk) -> tuple[_Blocks, Bools, Bools]:
        """Also whether the rater led in each block, and whether work overlapped at each answer."""
        streams, theirs = chunk.by_rater, chunk.earlier(1)
        is_shared = np.zeros(len(chunk), dtype=bool)
        is_shared[theirs.position] = True
        label = chunk.ratings.label.take(streams.order)
        previous = streams.previous(label, self._last)
        before = streams.restore(previous)
        chance, overlapping = self._panel_chances(chunk, before, is_shared)
        chance[theirs.position] = theirs.label != before.take(theirs.position)
        chance, is_shared = chance.take(streams.order), is_shared.take(streams.order)
        is_judged = (chance >= 0) & (previous != _NONE)
        chance *= is_judged
        switch = label != previous
        columns = is_judged, switch & is_judged, chance, chance * ~is_shared, is_shared
        ends, sums = streams.blocks(BLOCK, self._unfinished, *columns)
        judged, switches, expected, by_rates, shared = sums

        position = streams.order[ends]
        rater = chunk.ratings.rater[position]
        in_run = switches <= np.maximum(_IN_RUN * expected, _FEW)
        switching, repeating = self._in_run.colleagues(position, rater, in_run)
        is_alone = switching >= np.maximum(repeating, 1)
        evidence = _evidence(judged, switches, expected - by_rates, by_rates * is_alone)
        own = _Blocks(position, rater, evidence, judged, switches, expected, ~switch[ends])
        return own, shared <= _FEW, overlapping

    def _panel_chances(self, chunk: Chunk, before: Ints, is_shared: Bools) -> tuple[Floats, Bools]:
        ratings = chunk.ratings
        chance, overlapping = np.full(len(chunk), _NONE, np.float32), np.zeros(len(chunk), bool)
        for piece, is_due in between_looks(len(chunk), self._clock):
            if is_due:
                self._look()
            if self._is_overlapping[0]:
                overlapping[piece] = True
            else:
                row = ratings.task_type[piece].astype(np.intp) * self._labels.shape[1]
                chance[piece] = self._chance.take(row + before[piece])
                _count(self._labels, row + ratings.label[piece])
                is_switch = ratings.label[piece] != before[piece]
                _count(self._switches, 2 * ratings.task_type[piece] + is_switch)
                _count(self._overlap, 2 * ratings.rater[piece] + is_shared[piece])
        return chance, overlapping

    def _look(self) -> None:
        answers, of_type = self._overlap.sum(axis=1), self._labels.sum(axis=1, keepdims=True)
        follows = (answers >= _FEWEST_OF_RATER) & (self._overlap[:, 1] > _OVERLAPPING * answers)
        self._is_overlapping[0] = follows.any()
        share = self._labels / np.maximum(of_type, 1)
        usual = self._switches[:, 1:] / np.maximum(of_type, 1)
        # A sorted queue moves on to labels that were rare. The 256ths make sums exact.
        chance = np.floor(256 * np.minimum(1 - share, _MOST_SURPRISE * usual)) / 256
        self._chance[:] = np.where(of_type >= _FEWEST_OF_TYPE, chance, _NONE)

    def _led_blocks(
        self, chunk: Chunk, own: _Blocks, leads: Bools, overlapping: Bools
    ) -> _Blocks | None:
        """The answers of raters who lead a queue, each set against the next on its item."""
        led_before, may_lead = self._leads.copy(), self._leads.copy()
        may_lead[own.rater[leads]] = True
        by_rater = Streams.of(own.rater)
        self._leads[by_rater.keys] = leads[by_rater.lasts]
        if not (may_lead.any() and overlapping.any()):
            return None
        position, _, leader, label = chunk.earlier(1)
        chosen = np.flatnonzero(overlapping.take(position) & may_lead.take(leader))
        order, rater = sort_by(leader.take(chosen))
        chosen, rater = chosen.take(order), rater.astype(np.int64)
        # Whether they still lead is known from the last block of their own before each answer.
        block_ends = own.rater.astype(np.int64) * len(chunk) + own.position
        block = np.searchsorted(block_ends, rater * len(chunk) + position.take(chosen)) - 1
        is_theirs = np.append(own.rater, _NONE)[block] == rater
        chosen = chosen[np.where(is_theirs, np.append(leads, False)[block], led_before[rater])]

        streams = Streams.of(leader.take(chosen))
        position, label = position.take(chosen), label.take(chosen)
        previous = streams.previous(label, self._last_led)
        columns = label != previous, chunk.ratings.label[position] != previous
        ends, (switches, expected) = streams.blocks(BLOCK, self._unfinished_led, *columns)
        judged, rater = np.full(len(ends), BLOCK), streams.spread(streams.keys)[ends]
        evidence, repeats = _evidence(judged, switches, expected), (label == previous)[ends]
        return _Blocks(position[ends], rater, evidence, judged, switches, expected, repeats)


def _count(table: Ints, cells: Ints) -> None:
    table += np.bincount(cells, minlength=table.size).reshape(table.shape)


def _evidence(
    judged: Floats, switches: Floats, by_colleagues: Floats, by_rates: Floats | float = 0.0
) -> Floats:
    """Switches expected from colleagues' answers are a noisy count, and so are worth less."""
    ratio = np.zeros(len(judged))
    for weight, share in _SPELLS:
        gain = _HEALTHY * (1 - share)
        ratio += weight * share**switches * (1 + gain) ** by_colleagues * np.exp(gain * by_rates)
    rarity = np.maximum(_RARE * judged - by_colleagues - by_rates, 0)
    evidence: Floats = np.log(ratio) + _PER_MISSING_SWITCH * rarity
    return evidence


def _breach(name: str, turn: Turn) -> Breach:
    judged, switches, expected = turn.tallies
    size = share_of(judged - switches, judged, "share of answers that repeat the one before")
    return Breach(
        subject=name,
        raters=(turn.subject,),
        diagnosis="repeating",
        summary=(
            f"{name} is giving long runs of one label: {judged - switches:,.0f} of {judged:,.0f} "
            f"answers repeated the one before ({percent(size.value)}), where the items explain "
            f"{percent(1 - expected / judged)}."
        ),
        next_step=f"Ask {name} about this stretch, and have a sample of it rated again.",
        size=size,
        onset=turn.onset,
        at=turn.at,
        examples=turn.examples,
    )
