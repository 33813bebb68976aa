"""Who is under an open alert, and therefore no reference for anyone else."""

import json
from dataclasses import astuple, dataclass
from typing import Literal

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.memory import Memory
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.tables import ALWAYS, NEVER

Party = Literal["rater", "pair", "group"]

_WEIGHTY = 0.12  # of all the comparisons


def is_weighty(weights: Floats, raters: list[int]) -> bool:
    """Whether these raters have enough of the comparisons to move their colleagues' scores."""
    return bool(weights[raters].sum() >= _WEIGHTY * weights.sum())


@dataclass(frozen=True)
class Case:
    subject: str
    party: Party
    raters: list[int]
    look: int
    aspect: int
    task_types: list[int]
    side: int  # 1 if the first rater is high, -1 if low
    baseline: float = 0  # the level to which they must return


class Cases:
    def __init__(self, memory: Memory, raters: int) -> None:
        self._memory = memory
        saved = memory.recall("cases")
        self.open = [] if saved is None else [Case(*each) for each in json.loads(saved.tobytes())]
        self._closed_at = memory.array("closed", raters, np.int64)  # looks
        self._closed_time = memory.array("closed_time", raters, np.int64, ALWAYS)
        self._clean_from = memory.array("clean", raters, np.int64)

    def members(self, *parties: Party) -> Bools:
        chosen = np.zeros(len(self._closed_at), dtype=bool)
        chosen[[each for case in self.open if case.party in parties for each in case.raters]] = True
        return chosen

    @property
    def blamed(self) -> Bools:
        """Neither of a pair is blamed, so both remain a reference."""
        return self.members("rater", "group")

    @property
    def trusted_from(self) -> Ints:
        return np.where(self.blamed, NEVER, self._closed_time)

    @property
    def has_recovered(self) -> Bools:
        return self._closed_at > 0

    def trusted(self, stretches: Stretches) -> Bools:
        """By stretch and rater."""
        return ~self.blamed & (self._closed_at <= stretches.start[:, None])

    @property
    def always_trusted(self) -> Bools:
        return ~self.blamed & ~self.has_recovered

    def testable(self, stretches: Stretches) -> Bools:
        """By stretch and rater: their score owes nothing to someone who has since been blamed."""
        is_clean = ~stretches.is_paired[:, None] | (stretches.start[:, None] >= self._clean_from)
        return self.trusted(stretches) & is_clean

    def gives_way(self, case: Case) -> bool:
        """A pair's case does, once one of the two is blamed."""
        return case.party == "pair" and bool(self.blamed[case.raters].any())

    def add(self, case: Case, stretch: Stretches) -> None:
        counts = stretch.within.weight if stretch.is_paired else stretch.within.ratings
        weights = counts.sum(axis=(0, 1))
        if case.party != "pair" and is_weighty(weights, case.raters):
            self._clean_from[weights > 0] = case.look
        self._save([*self.open, case])

    def close(self, case: Case, look: int, stamp: int) -> None:
        if case.party != "pair":
            self._closed_time[case.raters] = stamp
        if not self.gives_way(case):
            self._closed_at[case.raters] = look
        self._save([each for each in self.open if each != case])

    def _save(self, cases: list[Case]) -> None:
        self.open = cases
        saved = json.dumps([astuple(case) for case in cases]).encode()
        self._memory.keep("cases", np.frombuffer(saved, dtype=np.uint8))
