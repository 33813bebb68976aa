"""One question's ratings as integer-coded arrays: what every statistic and rule works on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

ONLY_TASK_TYPE = "all"
NO_GOLD = -1
BREAK_SECONDS = 600  # a longer pause between two ratings is not work


@dataclass(frozen=True)
class Categories:
    """A text column in coded form. `codes[item]` indexes `names`, and is -1 for a blank."""

    codes: Ints
    names: tuple[str, ...]


class Items(Protocol):
    """The text behind item codes. It is fetched on demand, since a log can hold millions."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns of the item's key, then the other columns that were kept."""

    @property
    def key(self) -> tuple[str, ...]:
        """The columns that together identify an item."""

    def names(self, items: Ints) -> list[str]:
        """A readable name for each item."""

    def column(self, name: str, items: Ints | None = None) -> Categories:
        """One column for the given items, in their order; by default for every item code."""


@dataclass(frozen=True)
class Scale:
    """A question's labels. An ordinal scale runs from low to high, unused levels included."""

    labels: tuple[str, ...]
    ordinal: bool = False
    values: tuple[float, ...] | None = None  # each label's number, where all are numbers
    present: tuple[bool, ...] | None = None  # None where no label is known to mean "present"

    @property
    def classes(self) -> Ints:
        """By label. Labels of one class count as one answer: present or not, else just itself."""
        return np.array(self.present or range(len(self.labels)), dtype=np.int32)

    @property
    def class_names(self) -> tuple[str, ...]:
        """In the log's own words, where it has just one for each class."""
        if self.present is None:
            return self.labels
        if sorted(self.present) == [False, True]:
            return self.labels[self.present.index(False)], self.labels[self.present.index(True)]
        return "absent", "present"


@dataclass(frozen=True)
class Codebook:
    """The names behind the codes.

    Raters and task types are numbered in order of first appearance, so their codes hold as the
    log grows. Item codes hold too, but have gaps and an order that no result may depend on.
    """

    raters: tuple[str, ...]
    task_types: tuple[str, ...]
    scale: Scale
    items: Items
    question: str | None = None
    groups: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # of task types
    traits: Mapping[str, Categories] = field(default_factory=dict)  # the raters file, by rater


@dataclass(frozen=True, eq=False)
class Ratings:
    """Answers in time order, one array entry each. A column that the log lacks is None.

    Codes are int32: widen them before multiplying one by another.
    """

    codebook: Codebook
    rater: Ints
    item: Ints
    task_type: Ints
    label: Ints
    superseded: Bools  # the rater answered this item again later
    time: NDArray[np.datetime64] | None = None  # UTC, in microseconds; NaT where blank
    duration: Floats | None = None  # seconds; NaN where blank
    clip_length: Floats | None = None  # seconds; NaN where blank
    gold: Ints | None = None  # the right label, or NO_GOLD
    anchor: Bools | None = None  # None where no anchors are declared

    def __len__(self) -> int:
        return len(self.rater)

    def __getitem__(self, rows: slice | Ints | Bools) -> Self:
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        chosen: dict[str, Any] = {
            name: column[rows] for name, column in columns.items() if isinstance(column, np.ndarray)
        }
        return replace(self, **chosen)

    @property
    def standing(self) -> Self:
        """Each rater's last answer on each item: the ratings that figures count."""
        return self._unsuperseded if self.superseded.any() else self

    @cached_property
    def _unsuperseded(self) -> Self:
        return self[~self.superseded]

    @cached_property
    def present(self) -> Bools | None:
        """Whether each answer counts as present."""
        meaning = self.codebook.scale.present
        return None if meaning is None else np.array(meaning, dtype=bool)[self.label]

    def with_present(self, present: Iterable[bool]) -> Self:
        """The same answers, with another choice of the labels that count as present."""
        scale = replace(self.codebook.scale, present=tuple(present))
        return replace(self, codebook=replace(self.codebook, scale=scale))

    def time_of(self, row: int) -> datetime | None:
        if self.time is None or np.isnat(self.time[row]):
            return None
        naive: datetime = self.time[row].item()
        return naive.replace(tzinfo=UTC)


def int_type(bits: int) -> type[np.signedinteger[Any]]:
    """For keys of so many bits. The narrower type sorts twice as fast, in half the memory."""
    return np.int32 if bits < 32 else np.int64


def find_superseded(rater: Ints, item: Ints) -> Bools:
    """Mark each answer that the same rater later replaced. Rows are in time order."""
    raters, items = (int(codes.max(initial=0)) + 1 for codes in (rater, item))

    def pairs(rows: slice | Ints) -> Ints:
        pair: Ints = np.multiply(item[rows], raters, dtype=int_type((items * raters).bit_length()))
        pair += rater[rows]
        return pair

    # Repeats are rare, so find their items with a plain sort and order only those rows.
    pair = pairs(slice(None))
    pair.sort()
    repeats = pair[1:][pair[1:] == pair[:-1]]
    superseded = np.zeros(len(rater), dtype=bool)
    if len(repeats):
        is_repeated = np.zeros(items, dtype=bool)
        is_repeated[repeats // raters] = True
        rows = np.flatnonzero(is_repeated[item])
        rows = rows[np.argsort(pairs(rows), kind="stable")]
        superseded[rows[:-1][np.diff(pairs(rows)) == 0]] = True
    return superseded


def name_codes(names: Sequence[str], wanted: Sequence[str]) -> tuple[int, ...]:
    """The codes of those wanted names that occur, whatever their letter case."""
    keys = {name.casefold() for name in wanted}
    return tuple(code for code, name in enumerate(names) if name.casefold() in keys)
