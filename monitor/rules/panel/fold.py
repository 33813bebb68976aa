"""The fold that gap, drift and noise have in common.

Many looks are judged at once, on the guess that no alert opens or closes among them. When one
does, the reference changes, so the fold goes back to that look and carries on from there.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic

import numpy as np

from monitor.findings import Size
from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk, moment_at
from monitor.rules.detector import Breach, Event, Recovery, RuleT, Setup
from monitor.rules.panel.accord import Accords
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.cases import Case, Cases
from monitor.rules.panel.counts import MOST_TASK_TYPES
from monitor.rules.panel.examples import Answers, Examples
from monitor.rules.panel.history import History, Preview
from monitor.rules.panel.runs import find_changes
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.tables import table_shape, tabulate

_NEW_WORK = 0.8  # ratings for each item compared

# Looks are counted, and stretches judged, in batches small enough to stay in the cache.
_BATCH_CELLS = 80_000  # of aspects x task types x raters
_BATCH_LOOKS = 150


@dataclass(frozen=True)
class Charge:
    """A case to open, and what to tell the lead."""

    case: Case
    stretch: Stretches  # the one that showed it
    diagnosis: str
    summary: str
    next_step: str
    size: Size

    @property
    def look(self) -> int:
        return self.case.look


@dataclass(frozen=True)
class Acquittal:
    case: Case
    look: int


def recovery_z(case: Case, stretches: Stretches) -> Floats:
    """The standard errors by which a recovery must be shown: more, the more looks have tried."""
    z: Floats = np.sqrt(3.3**2 + 3 * np.log1p(np.maximum(stretches.end - case.look, 0) / 10))
    return z


def acquittals(case: Case, stretches: Stretches, is_over: Bools) -> Iterator[Acquittal]:
    """The first stretch that shows a recovery in work done since the alert.

    Colleagues who catch up on a rater's old items say nothing about how the rater answers now.
    """
    ratings, shared = (
        each[:, 0][..., case.raters].sum(axis=(1, 2))
        for each in (stretches.within.ratings, stretches.within.shared)
    )
    is_new_work = (stretches.start >= case.look) & (ratings >= _NEW_WORK * shared)
    for look in stretches.end[is_over & is_new_work][:1]:
        yield Acquittal(case, int(look))


class PanelRule(ABC, Generic[RuleT]):
    pace = 1  # the rule is checked once in this many looks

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
    def turns(self, stretches: Stretches) -> Iterator[Charge | Acquittal]:
        """Changes that these stretches call for, the earliest of them included."""

    @abstractmethod
    def shows(self, case: Case, answers: Answers) -> Bools:
        """Which of a rater's answers are examples of their case."""

    def cleared(self) -> Bools | None:
        return None

    def accords(self, stretches: Stretches) -> Accords:
        within, before, is_two = stretches.within, stretches.before, stretches.crowd == 2
        return Accords.of(within, before, is_two, ~self.cases.blamed, self.aspects.widest)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        self._note_arrivals(chunk)
        changes, self._last[:] = chunk.shared(
            "changes", partial(find_changes, chunk, self._last, self.aspects)
        )
        done = 0
        while done < len(chunk):
            preview = self._preview(chunk, done, changes)
            look = None
            for turn in self._turns_at_one_look(preview.stretches):
                look = turn.look
                position = done + int(preview.ends[look - self.history.last_look - 1])
                yield self._apply(turn, chunk, position)
            done += self.history.accept(preview, look)
        self._examples.fold(chunk)

    def _turns_at_one_look(self, stretches: Stretches) -> Iterator[Charge | Acquittal]:
        """At the first look that has any. Each must be applied before the next is sought."""
        for batch in stretches.in_batches(self._batch):
            if turn := self._first_turn(batch):
                batch = batch[batch.end == turn.look]
                while turn:
                    yield turn
                    turn = self._first_turn(batch)
                return

    def _first_turn(self, stretches: Stretches) -> Charge | Acquittal | None:
        for case in filter(self.cases.is_superseded, self.cases.open):
            return Acquittal(case, int(stretches.end[0]))
        return min(self.turns(stretches), key=lambda turn: turn.look, default=None)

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
        return self.history.preview(piece, ends, steps, tables, self.pace)

    def _apply(self, turn: Charge | Acquittal, chunk: Chunk, position: int) -> Event:
        case, now = turn.case, chunk.moment(position)
        if isinstance(turn, Acquittal):
            self.cases.close(case, turn.look, int(chunk.stamps(np.array([position]))[0]))
            return Recovery(case.subject, now)
        self.cases.add(case, turn.stretch)
        arrival = moment_at(*min(self._arrivals[case.raters].tolist()))
        suits = partial(self.shows, case)
        return Breach(
            subject=case.subject,
            raters=tuple(sorted(case.raters, key=self.codebook.raters.__getitem__)),
            diagnosis=turn.diagnosis,
            summary=turn.summary,
            next_step=turn.next_step,
            size=turn.size,
            onset=max(moment_at(*turn.stretch.onset), arrival, key=lambda moment: moment.rating),
            at=now,
            task_types=tuple(each for each in case.task_types if each < MOST_TASK_TYPES - 1),
            examples=self._examples.choose(chunk[: position + 1], case.raters[0], suits),
        )

    def _note_arrivals(self, chunk: Chunk) -> None:
        streams = chunk.by_rater
        is_new = self._arrivals[streams.keys, 0] == 0
        self._arrivals[streams.keys[is_new]] = chunk.moments(streams.order[streams.firsts[is_new]])
