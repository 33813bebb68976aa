"""The fold that gap, drift and noise have in common.

Many looks are judged at once, on the guess that no alert opens or closes among them. When one
does, the reference changes, so the fold goes back to that look and carries on from there.
"""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import Generic

import numpy as np

from monitor.ratings import Bools, Ints
from monitor.rules.chunks import Chunk, moment_at
from monitor.rules.detector import Breach, Detector, Event, Recovery, RuleT, Setup
from monitor.rules.panel.accord import Accords
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.cases import Case, Cases
from monitor.rules.panel.counts import MOST_TASK_TYPES
from monitor.rules.panel.examples import Examples, Sample
from monitor.rules.panel.history import History, Preview
from monitor.rules.panel.rulings import Acquittal, Ruling
from monitor.rules.panel.runs import find_changes
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.tables import table_shape, tabulate

# Looks are counted, and stretches judged, in batches small enough to stay in the cache.
_BATCH_CELLS = 80_000  # of aspects x task types x raters
_BATCH_LOOKS = 150


class PanelDetector(Detector, Generic[RuleT]):
    stride = 1  # the rule is checked once in this many looks

    def __init__(self, setup: Setup[RuleT]) -> None:
        self.rule, self.codebook, self.budget = setup.rule, setup.codebook, setup.budget
        self.aspects = Aspects.of(setup.codebook.scale)
        raters = len(self.codebook.raters)
        shape = table_shape(self.aspects, len(self.codebook.task_types), raters)
        self.history = History(setup.memory, shape)
        self.cases = Cases(setup.memory, raters)
        self._examples = Examples(setup.memory, raters)
        self._arrivals = setup.memory.array("arrivals", (raters, 2), np.int64)
        self._last = setup.memory.array("last", (2, raters), np.int32)
        cells = max(len(self.aspects) * shape[1] * raters, 1)
        self._batch = max(_BATCH_CELLS // cells, 1)

    @abstractmethod
    def rulings(self, stretches: Stretches) -> Iterator[Ruling]:
        """Changes that these stretches call for, the earliest of them included."""

    @abstractmethod
    def shows(self, case: Case, sample: Sample) -> Bools:
        """Which of a rater's answers are examples of their case."""

    def accords(self, stretches: Stretches) -> Accords:
        within, before, is_two = stretches.within, stretches.before, stretches.crowd == 2
        return Accords.of(within, before, is_two, ~self.cases.blamed, self.aspects.widest)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        self._note_arrivals(chunk)
        find = partial(find_changes, chunk, self._last, self.aspects)
        changes, self._last[:] = chunk.shared("changes", find)
        done = 0
        while done < len(chunk):
            preview = self._preview(chunk, done, changes)
            look = None
            for ruling in self._rulings_at_one_look(preview.stretches):
                look = ruling.look
                position = done + int(preview.ends[look - self.history.last_look - 1])
                yield self._apply(ruling, chunk, position)
            done += self.history.accept(preview, look)
        self._examples.fold(chunk)

    def _rulings_at_one_look(self, stretches: Stretches) -> Iterator[Ruling]:
        """At the first look that has any. Each must be applied before the next is sought."""
        for batch in stretches.in_batches(self._batch):
            if ruling := self._first_ruling(batch):
                batch = batch[batch.end == ruling.look]
                while ruling:
                    yield ruling
                    ruling = self._first_ruling(batch)
                return

    def _first_ruling(self, stretches: Stretches) -> Ruling | None:
        for case in filter(self.cases.gives_way, self.cases.open):
            return Acquittal(case, int(stretches.end[0]))
        return min(self.rulings(stretches), key=lambda ruling: ruling.look, default=None)

    def _preview(self, chunk: Chunk, done: int, changes: Ints) -> Preview:
        ends, steps, length = self.history.plan(chunk[done:], min(self._batch, _BATCH_LOOKS))
        piece = chunk if length == len(chunk) else chunk[done : done + length]
        trusted_from = self.cases.trusted_from
        lengths = np.diff(ends + 1, prepend=0, append=length)
        key = "tables", done, lengths.tobytes(), trusted_from.tobytes()
        changes = changes[:, done : done + length]
        tables = chunk.shared(
            key, partial(tabulate, piece, lengths, changes, self.aspects, trusted_from)
        )
        return self.history.preview(piece, ends, steps, tables, self.stride)

    def _apply(self, ruling: Ruling, chunk: Chunk, position: int) -> Event:
        case, now = ruling.case, chunk.moment(position)
        if isinstance(ruling, Acquittal):
            self.cases.close(case, ruling.look, int(chunk.stamps(np.array([position]))[0]))
            return Recovery(case.subject, now)
        self.cases.add(case, ruling.stretch)
        arrival = moment_at(*min(self._arrivals[case.raters].tolist()))
        suits = partial(self.shows, case)
        return Breach(
            subject=case.subject,
            raters=tuple(case.raters),
            diagnosis=ruling.diagnosis,
            summary=ruling.summary,
            next_step=ruling.next_step,
            size=ruling.size,
            onset=max(moment_at(*ruling.stretch.onset), arrival, key=lambda moment: moment.rating),
            at=now,
            task_types=tuple(each for each in case.task_types if each < MOST_TASK_TYPES - 1),
            examples=self._examples.choose(chunk[: position + 1], case.raters[0], suits),
        )

    def _note_arrivals(self, chunk: Chunk) -> None:
        streams = chunk.by_rater
        is_new = self._arrivals[streams.keys, 0] == 0
        self._arrivals[streams.keys[is_new]] = chunk.moments(streams.order[streams.firsts[is_new]])
