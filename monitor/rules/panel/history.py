"""When the panel is looked at, and over which stretches of the past.

Looks fall at set counts of ratings, whatever the schedule of the job. A stretch is the difference
of two running totals. Only a few totals are kept: the older, the further apart.
"""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk, run_starts
from monitor.rules.memory import Memory
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.overlap import Overlap
from monitor.rules.panel.runs import common_inflation
from monitor.rules.panel.tables import Tables

_FIRST_STEP, _LAST_STEP = 4, 200  # ratings per rater from one look to the next
_LONGEST_STEP = 1 << 15
_CROWD = 25  # in a larger one, few raters are at work at once

SPACINGS = 2 ** np.arange(8)  # a stretch begins at a multiple of one, 2 to 4 of them back
_WHOLE_SHARE = 0.5  # of the budget, for the stretch that begins with the log
_HALF_SPENT = 200  # the later stretches have used half of theirs by this look


def step_after(ratings: int, crowd: int) -> int:
    """The ratings until the next look. Looks thin out as the evidence needed grows."""
    first = _FIRST_STEP * max(min(crowd, _CROWD), crowd // 4, 2)
    growth = min(ratings / 100, 0.6 * (ratings * crowd) ** 0.5)
    return int(min(first + growth, _LAST_STEP * max(crowd, 2), _LONGEST_STEP))


@dataclass(frozen=True)
class Stretches:
    """Stretches of the log, in order of the look at which they end."""

    start: Ints  # looks, of which 0 is the empty log
    end: Ints
    share: Floats  # of the budget
    before: Counts  # the totals at the start
    within: Counts
    campaign: Counts  # the totals at the end, over all raters
    onset: Ints  # [stretch, 2], for `moment_at`
    crowd: Ints
    is_paired: Bools  # whether only shared items are a fair comparison
    inflation: Floats  # of variances, by the runs of one label that the whole panel has

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: int | Ints | Bools) -> Self:
        return type(self)(*(getattr(self, each.name)[chosen] for each in fields(self)))

    @property
    def ratings(self) -> Ints:
        """From the start of the log, as [stretch, task type, rater]."""
        ratings: Ints = (self.before.ratings + self.within.ratings)[..., 0, :, :]
        return ratings

    def most_at_look(self, values: NDArray[Any]) -> NDArray[Any]:
        """For each stretch, the greatest value among the stretches that end with it."""
        firsts = run_starts(self.end)
        lengths = np.diff(firsts, append=len(self))
        return np.repeat(np.maximum.reduceat(values, firsts), lengths, axis=0)


@dataclass(frozen=True)
class Looks:
    """The totals at some looks, in order."""

    number: Ints
    totals: NDArray[Any]
    moments: Ints

    def __getitem__(self, chosen: Ints | Bools) -> Self:
        return type(self)(self.number[chosen], self.totals[chosen], self.moments[chosen])


@dataclass(frozen=True)
class Preview:
    """The looks that a piece of the log would add. The last row of its tables is no look yet."""

    ends: Ints  # each look's last position in the piece
    steps: Ints  # the ratings from each look to the next
    length: int
    tables: Tables
    overlap: Overlap
    looks: Looks  # those kept from before, then the new ones
    stretches: Stretches


class History:
    def __init__(self, memory: Memory, shape: tuple[int, int, int]) -> None:
        self._memory = memory
        kept = 1 if (numbers := memory.recall("looks")) is None else len(numbers)
        self._looks = Looks(
            memory.array("looks", kept, np.int64),
            memory.array("totals", (kept, *shape), np.int32),
            memory.array("moments", (kept, 2), np.int64),
        )
        self._pending = memory.array("pending", (2, *shape), np.int32)
        self._follows = memory.array("follows", shape[-1], np.int64)
        self._clock = memory.array("clock", 2, np.int64)  # ratings so far, and at the next look
        self._clock[1] = self._clock[1] or step_after(0, 1)
        self._overlap = Overlap.recall(memory, shape[-1])

    @property
    def last_look(self) -> int:
        return int(self._looks.number[-1])

    @property
    def totals(self) -> Counts:
        return Counts(self._looks.totals[-1:])

    @property
    def is_paired(self) -> Bools:
        return self._overlap.is_paired

    def plan(self, chunk: Chunk, most: int) -> tuple[Ints, Ints, int]:
        """The positions of at most so many looks, the step after each, and the rows to take."""
        seen, due = self._clock.tolist()
        ends: list[int] = []
        steps: list[int] = []
        while due - seen <= len(chunk) and len(ends) < most:
            ends.append(due - seen - 1)
            steps.append(step_after(due, int(chunk.crowd[ends[-1]])))
            due += steps[-1]
        length = len(chunk) if due - seen > len(chunk) else ends[-1] + 1
        return np.array(ends, dtype=np.int64), np.array(steps, dtype=np.int64), length

    def preview(self, piece: Chunk, ends: Ints, steps: Ints, tables: Tables, pace: int) -> Preview:
        fresh, hindsight, follows = tables.fresh.table, tables.hindsight.table, tables.follows
        fresh, hindsight, follows = fresh.copy(), hindsight.copy(), follows.copy()
        fresh[0] += self._pending[0]
        hindsight[0] += self._pending[1]
        follows[0] += self._follows
        tables = Tables(Counts(fresh), Counts(hindsight), follows)

        ratings = tables.fresh.ratings[:-1].sum(axis=(1, 2))
        overlap = self._overlap.extended(ratings, follows[:-1])
        takes_credit = overlap.takes_credit(ratings, follows[:-1])
        old = self._looks
        added = fresh[:-1] + hindsight[:-1] * takes_credit[:, None, None, :]
        totals = np.concatenate([old.totals, added])
        for look in range(len(old.totals), len(totals)):  # cumsum is slow along a leading axis
            totals[look] += totals[look - 1]
        looks = Looks(
            np.append(old.number, self.last_look + 1 + np.arange(len(ends))),
            totals,
            np.vstack([old.moments, np.column_stack([piece.number[ends], piece.stamps(ends)])]),
        )
        stretches = _stretches(looks, piece.crowd[ends], overlap.is_paired, pace)
        return Preview(ends, steps, len(piece), tables, overlap, looks, stretches)

    def accept(self, preview: Preview, last_look: int | None) -> int:
        """Take in a preview, whole or up to a look. Returns the number of rows taken."""
        count = len(preview.ends) if last_look is None else last_look - self.last_look
        taken = preview.length if last_look is None else int(preview.ends[count - 1]) + 1
        if count:
            now = self.last_look + count
            self._clock[1] = self._clock[0] + preview.ends[count - 1] + 1 + preview.steps[count - 1]
            self._overlap = preview.overlap.kept(self._memory, count - 1)
            kept = preview.looks[_still_needed(preview.looks.number, now)]
            self._looks = Looks(
                self._memory.keep("looks", kept.number),
                self._memory.keep("totals", kept.totals),
                self._memory.keep("moments", kept.moments),
            )
        tables, is_whole = preview.tables, last_look is None
        self._pending[:] = [tables.fresh.table[-1], tables.hindsight.table[-1]] if is_whole else 0
        self._follows[:] = tables.follows[-1] if is_whole else 0
        self._clock[0] += taken
        return taken


def _still_needed(looks: Ints, now: int) -> Bools:
    may_start = (looks[:, None] % SPACINGS == 0) & (now - looks[:, None] < 4 * SPACINGS)
    needed: Bools = (may_start.any(axis=1) | (looks == 0) | (looks == now)) & (looks <= now)
    return needed


def _stretches(looks: Looks, crowd: Ints, is_paired: Bools, pace: int) -> Stretches:
    """For each new look, the stretch from the start of the log and the later ones that are due."""
    ends = looks.number[len(looks.number) - len(crowd) :, None]
    spacing = np.repeat(SPACINGS, 2)
    starts = (ends // spacing - np.tile([2, 3], len(SPACINGS))) * spacing
    is_due = (starts > 0) & (spacing >= pace) & (ends % np.maximum(spacing // 4, 1) == 0)
    starts = np.maximum(starts, 0)
    spent, spent_next = (each / (each + _HALF_SPENT) for each in (starts, starts + spacing))
    shares = (1 - _WHOLE_SHARE) * (spent_next - spent) / len(SPACINGS)

    look, column = np.nonzero(np.insert(is_due, 0, True, axis=1) & (ends % pace == 0))
    start, end = np.insert(starts, 0, 0, axis=1)[look, column], ends[look, 0]
    share = np.insert(shares, 0, _WHOLE_SHARE, axis=1)[look, column]
    first, last = np.searchsorted(looks.number, [start, end])
    before, within = looks.totals.take(first, axis=0), looks.totals.take(last, axis=0)
    within -= before
    totals = looks.totals[len(looks.number) - len(crowd) :]
    campaign = Counts(totals.sum(axis=-1, keepdims=True))
    by_look = crowd[look], is_paired[look], common_inflation(Counts(totals), is_paired)[look]
    counts = Counts(before), Counts(within), campaign[look]
    return Stretches(start, end, share, *counts, looks.moments[first], *by_look)
