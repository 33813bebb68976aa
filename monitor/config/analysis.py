"""Settings of `monitor calibrate` and `monitor audit`."""

import re

from monitor.config.values import Names, Section, Share


class Calibration(Section):
    max_gap: Share
    min_accuracy: Share
    min_kappa: Share


class DerivedColumn(Section):
    """The pattern's first group in another column, or else its whole match."""

    column: str
    pattern: re.Pattern[str]


class Audit(Section):
    category: str | None = None
    intended: str | None = None
    intended_present: Names = ()
    by: Names = ()
    min_alpha: float
    derived: dict[str, DerivedColumn]

    @property
    def columns(self) -> set[str]:
        """The log's columns that an audit reads."""
        named = {self.category, self.intended, *self.by} - set(self.derived)
        return {name for name in named if name} | {each.column for each in self.derived.values()}
