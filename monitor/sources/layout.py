"""Which of a table's columns hold what."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from monitor.sources.names import unit_in
from monitor.wording import listed

PATH_RATERS = ("@file", "@folder")
SHEET_COLUMN = "@sheet"  # added to a workbook's own columns
NO_COLUMN = "@none"  # for a role that would be inferred, and should not be


class Answer(NamedTuple):
    """A column of labels, with what its place in the table says about them."""

    column: str
    question: str | None = None
    rater: str | None = None
    gold: str | None = None


class Measure(NamedTuple):
    """A column of lengths of time."""

    column: str
    unit: str
    points_group_digits: bool = False  # 3.858 is 3858


@dataclass(frozen=True)
class Layout:
    format: str | None
    rater: str | None  # a column or one of PATH_RATERS; None where each answer names its own
    item: tuple[str, ...]
    answers: tuple[Answer, ...]
    question: str | None = None
    only_question: str | None = None
    choice_separator: str | None = None
    task_type: str | None = None
    anchor: str | None = None
    time: tuple[str, ...] = ()  # a date and a time of day may stand in two columns
    date_order: str | None = None
    started: str | None = None
    page: str | None = None
    duration: Measure | None = None
    clip_length: Measure | None = None
    kept: tuple[tuple[str, str], ...] = ()  # (attribute, column)
    notes: tuple[str, ...] = ()

    @property
    def is_row_by_row(self) -> bool:
        """Whether each row of the table becomes one staged row, whatever the other rows hold."""
        return len(self.answers) == 1 and self.rater is not None and not self.page

    @property
    def inferred(self) -> tuple[str, ...]:
        """What was read from where, for a person to check."""
        labels = listed([answer.column for answer in self.answers], limit=4)
        took = f"{self.time[0]} - {self.started}" if self.started else None
        roles = {
            "rater": self.rater,
            "item": " + ".join(self.item[:5]) + " + ..." * (len(self.item) > 5),
            "label" if self.rater else "a rater each": labels,
            "question": self.question,
            "task type": self.task_type,
            "time": " + ".join(self.time) + (f" ({self.date_order})" if self.date_order else ""),
            "duration": _described(self.duration) or took,
            "clip length": _described(self.clip_length),
            "gold": listed(list(dict.fromkeys(each.gold for each in self.answers if each.gold))),
            "anchor": self.anchor,
        }
        columns = "; ".join(f"{role} = {column}" for role, column in roles.items() if column)
        return (f"{self.format or 'Columns'}: {columns}", *self.notes)

    def to_position(self) -> dict[str, Any]:
        """What must hold for as long as the source lives."""
        fleeting = ("notes", "kept", "format")
        return {name: value for name, value in vars(self).items() if name not in fleeting}


def _described(measure: Measure | None) -> str | None:
    if measure is None:
        return None
    column, unit = measure.column, measure.unit
    return column if unit_in(column) == unit else f"{column} ({unit})"
