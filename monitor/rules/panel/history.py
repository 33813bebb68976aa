"""Looks at the panel, which fall at set counts of ratings whatever the schedule of the job."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.memory import Memory
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.looks import Looks
from monitor.rules.panel.overlap import Overlap
from monitor.rules.panel.stretches import Stretches, due_stretches, still_needed
from monitor.rules.panel.tables import Tables

_FIRST_STEP, _LAST_STEP = 4, 200  # ratings per rater from one look to the next
_LONGEST_STEP = 1 << 15
_CROWD = 25  # in a larger one, few raters are at work at once


def step_after(ratings: int, crowd: int) -> int:
    """The ratings until the next look. Looks thin out as the evidence needed grows."""
    first = _FIRST_STEP * max(min(crowd, _CROWD), crowd // 4, 2)
    growth = min(ratings / 100, 0.6 * (ratings * crowd) ** 0.5)
    return int(min(first + growth, _LAST_STEP * max(crowd, 2), _LONGEST_STEP))


@dataclass(frozen=True)
class Preview:
    """The looks that a piece of the log would add."""

    ends: Ints  # each look's last position in the piece
    steps: Ints  # the ratings from each look to the next
    length: int
    pending: Tables  # the ratings after the last of them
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
            memory.array("wander", (kept, 2, shape[-1]), np.int64),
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

    def preview(
        self, piece: Chunk, ends: Ints, steps: Ints, tables: Tables, stride: int
    ) -> Preview:
        # Other rules read the same tables.
        fresh, hindsight, follows = map(np.copy, (tables.fresh, tables.hindsight, tables.follows))
        fresh[0] += self._pending[0]
        hindsight[0] += self._pending[1]
        follows[0] += self._follows

        ratings = Counts(fresh).ratings[:-1].sum(axis=(1, 2))
        overlap = self._overlap.extended(ratings, follows[:-1])
        takes_credit = overlap.takes_credit(ratings, follows[:-1])
        hindsight[:-1] *= takes_credit[:, None, None, :]
        fresh[:-1] += hindsight[:-1]
        looks = self._looks.extended(fresh[:-1], piece.moments(ends))
        stretches = due_stretches(looks, piece.crowd[ends], overlap.is_paired, stride)
        pending = Tables(fresh[-1], hindsight[-1], follows[-1])
        return Preview(ends, steps, len(piece), pending, overlap, looks, stretches)

    def accept(self, preview: Preview, last_look: int | None) -> int:
        """Take in a preview, whole or up to a look. Returns the number of rows taken."""
        count = len(preview.ends) if last_look is None else last_look - self.last_look
        taken = preview.length if last_look is None else int(preview.ends[count - 1]) + 1
        if count:
            now = self.last_look + count
            self._clock[1] = self._clock[0] + preview.ends[count - 1] + 1 + preview.steps[count - 1]
            self._overlap = preview.overlap.kept(self._memory, count - 1)
            kept = preview.looks[still_needed(preview.looks.number, now)]
            self._looks = Looks(
                self._memory.keep("looks", kept.number),
                self._memory.keep("totals", kept.totals),
                self._memory.keep("moments", kept.moments),
                self._memory.keep("wander", kept.wander),
            )
        pending, is_whole = preview.pending, last_look is None
        self._pending[:] = [pending.fresh, pending.hindsight] if is_whole else 0
        self._follows[:] = pending.follows if is_whole else 0
        self._clock[0] += taken
        return taken
