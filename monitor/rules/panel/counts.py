"""Ratings reduced to whole-number sums, which add up alike however a log is cut into pieces."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from monitor.ratings import Ints

MOST_TASK_TYPES = 48  # later ones share the last cell, and are compared on shared items only

SEQUENCE_ROWS = slice(0, 2)
COMMON_ROWS = slice(2, 6)
PER_ASPECT = 5


def type_cells(task_types: Ints) -> Ints:
    return task_types.clip(0, MOST_TASK_TYPES - 1)


def aspect_rows(aspect: int) -> slice:
    first = COMMON_ROWS.stop + aspect * PER_ASPECT
    return slice(first, first + PER_ASPECT)


@dataclass(frozen=True)
class _Field:
    rows: slice

    def __get__(self, counts: "Counts", owner: type) -> NDArray[Any]:
        return counts.table[..., self.rows, :, :]


@dataclass(frozen=True)
class Counts:
    """Each field is [..., aspect, task type, rater]. A *hit* is an answer that has the aspect."""

    table: NDArray[Any]

    # The same for every aspect, so that axis has a length of one.
    flips = _Field(np.s_[0:1])  # aspects that changed from the rater's previous answer
    switches = _Field(np.s_[1:2])  # changes of task type from the rater's previous answer
    ratings = _Field(np.s_[2:3])
    shared = _Field(np.s_[3:4])  # items on which the rater has been compared with a colleague
    weight = _Field(np.s_[4:5])  # what those comparisons are worth
    third_weight = _Field(np.s_[5:6])  # and those between two colleagues on the rater's items

    hits = _Field(np.s_[6::PER_ASPECT])
    # Sums over comparisons, by their weights.
    shared_hits = _Field(np.s_[7::PER_ASPECT])
    surplus = _Field(np.s_[8::PER_ASPECT])  # the rater's hits less their colleagues'
    discord = _Field(np.s_[9::PER_ASPECT])
    third_discord = _Field(np.s_[10::PER_ASPECT])

    def __getitem__(self, index: Any) -> Self:
        return type(self)(self.table[index])
