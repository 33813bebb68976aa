"""How raters' items overlap, which decides what a fair comparison is.

Raters who each draw items at random can be compared by task type, long before they share many.
In a common queue that is unfair, since the fastest meets each new batch alone. A rating *follows*
if a colleague has rated its item already. Labels play no part in any of this.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.memory import Memory

_PAIRED_RUN = 0.5  # the chance that a rating near one that follows does so too
_PAIRED_REACH = 1 / 3  # the share of a typical follower's ratings that follow; anchors give less
_QUEUE = 0.6  # the correlation of following within a rater and look: 1 in a queue, under 0.5 if not
_LEADER = 2 / 3  # a rater who follows no more often than this depends on credits in hindsight


@dataclass(frozen=True)
class Overlap:
    """Running totals, a row for each look."""

    ratings: Ints  # [look, rater]
    follows: Ints
    pairs: Ints  # [look, 3]: pairs of a rater's ratings in a look; the first follows; both do

    @classmethod
    def recall(cls, memory: Memory, raters: int) -> Self:
        by_rater = memory.array("overlap", (2, 1, raters), np.int64)
        return cls(by_rater[0], by_rater[1], memory.array("pairs", (1, 3), np.int64))

    def kept(self, memory: Memory, look: int) -> Self:
        memory.keep("overlap", np.array([self.ratings[[look]], self.follows[[look]]]))
        memory.keep("pairs", self.pairs[[look]])
        return self.recall(memory, self.ratings.shape[1])

    def extended(self, ratings: Ints, follows: Ints) -> Self:
        """The totals at each further look, given what each adds."""
        pairs = [ratings * (ratings - 1), follows * (ratings - 1), follows * (follows - 1)]
        return type(self)(
            self.ratings + ratings.cumsum(axis=0),
            self.follows + follows.cumsum(axis=0),
            self.pairs + np.sum(pairs, axis=2).T.cumsum(axis=0),
        )

    @property
    def is_paired(self) -> Bools:
        """Whether this is a queue, or else so many items are shared that pairing costs little."""
        reach = (self.follows**2 / np.maximum(self.ratings, 1)).sum(axis=1).round(6)
        is_wide = reach > _PAIRED_REACH * self.follows.sum(axis=1)
        is_paired: Bools = is_wide & (self._run >= _PAIRED_RUN)
        return is_paired

    def takes_credit(self, ratings: Ints, follows: Ints) -> Bools:
        """By look and rater. Outside a queue, credits concern old answers and blur a change."""
        usual = self.pairs[:, 1] / np.maximum(self.pairs[:, 0], 1)
        is_queue = self._run - usual >= _QUEUE * (1 - usual)
        takes: Bools = is_queue[:, None] | (follows <= _LEADER * ratings)
        return takes

    @property
    def _run(self) -> Floats:
        run: Floats = self.pairs[:, 2] / np.maximum(self.pairs[:, 1], 1)
        return run
