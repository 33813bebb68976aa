"""The two forms that a finding takes: a conclusion, and a table that bears it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from monitor.stats.intervals import Estimate

Tone = Literal["warning", "info", "clear", "unknown"]

UNDEFINED = "-"


@dataclass(frozen=True)
class Conclusion:
    tone: Tone
    claim: str
    evidence: str

    def __str__(self) -> str:
        return f"{self.claim} {self.evidence}"


@dataclass(frozen=True)
class Row:
    name: str
    figures: dict[str, str]  # by heading
    plotted: Estimate | None = None


@dataclass(frozen=True)
class Exhibit:
    title: str
    how_to_read: str
    rows_are: str  # the heading over the rows' names
    rows: Sequence[Row]
    plots: str = ""  # the heading of the figure that a page draws
    mark: float = 0.0  # the value to compare it with
    is_detail: bool = False  # the terminal leaves it out

    @property
    def figures(self) -> list[str]:
        """The headings with a figure in some row. The plotted one leads, for narrow screens."""
        every = sorted(self.rows[0].figures, key=lambda each: each != self.plots)
        return [each for each in every if any(row.figures[each] != UNDEFINED for row in self.rows)]

    @property
    def headings(self) -> list[str]:
        return [self.rows_are, *self.figures]

    @property
    def cells(self) -> list[list[str]]:
        shown = self.figures
        return [[row.name, *(row.figures[each] for each in shown)] for row in self.rows]

    @property
    def span(self) -> tuple[float, float]:
        """The ends of a scale that holds the mark and every interval."""
        drawn = [row.plotted for row in self.rows if row.plotted]
        low = min([self.mark, *(each.low for each in drawn)])
        high = max([self.mark, *(each.high for each in drawn)])
        return low - 0.05, high + 0.05

    def ends(self, most: int) -> Self:
        """The first and last rows, which in a sorted table are the ones that stand out."""
        if len(self.rows) <= most:
            return self
        return replace(self, rows=[*self.rows[: most // 2], *self.rows[-(most // 2) :]])


def from_to(low: str, high: str) -> str:
    """'3% to 9%', or only '3%' where both ends read the same."""
    return low if low == high else f"{low} to {high}"
