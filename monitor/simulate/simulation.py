"""A simulated campaign: its log, and where in it the faults begin."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from monitor.ratings import Bools, Ints, Ratings
from monitor.simulate.faults import Fault
from monitor.simulate.scenario import Scenario

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Simulation:
    scenario: Scenario
    ratings: Ratings
    turn: Ints  # by rating: how many the rater had given before

    def rows_of(self, rater: int) -> Bools:
        """The ratings of a scenario's rater, whose code in the log depends on who came first."""
        code = self.ratings.codebook.raters.index(self.scenario.rater_name(rater))
        rows: Bools = self.ratings.rater == code
        return rows

    def start_of(self, fault: Fault) -> int:
        """The row of the first rating that the fault could touch."""
        begun = self.turn >= fault.start
        return int(np.argmax(begun if fault.rater is None else begun & self.rows_of(fault.rater)))

    def frame(self) -> "pd.DataFrame":
        """The log as a table that needs no mapping."""
        import pandas as pd

        ratings, codebook = self.ratings, self.ratings.codebook

        def named(names: tuple[str, ...], codes: Ints) -> Any:
            return np.array([*names, None], dtype=object)[codes]  # -1 is a blank

        kept = {name: codebook.items.column(name, ratings.item) for name in codebook.items.columns}
        columns = {
            "rater": named(codebook.raters, ratings.rater),
            **{name: named(column.names, column.codes) for name, column in kept.items()},
            "task_type": named(codebook.task_types, ratings.task_type),
            "label": named(codebook.scale.labels, ratings.label),
            "created_at": ratings.time,
            "duration_s": ratings.duration,
            "clip_length_s": ratings.clip_length,
            "gold": None if ratings.gold is None else named(codebook.scale.labels, ratings.gold),
            "is_anchor": ratings.anchor,
        }
        return pd.DataFrame({name: each for name, each in columns.items() if each is not None})
