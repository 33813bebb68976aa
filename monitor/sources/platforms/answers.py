"""What every platform's records are turned into, and what a platform must declare."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from monitor.sources.formats import Format

Record = Mapping[str, Any]
Ticks = Mapping[str, tuple[str, ...]]  # question -> the labels chosen

# Columns that we make. Their spaces keep them apart from the fields of a record.
QUESTION = "question asked"
LABEL = "label chosen"
GOLD = "starred annotation"

# What a record of the wrong shape raises, which spares each reader a check on every field.
MALFORMED = (AttributeError, LookupError, OverflowError, RecursionError, TypeError, ValueError)


class Answer(NamedTuple):
    """What one rater submitted for one item."""

    item: str | None
    rater: str | None
    ticks: Ticks | None  # None is a skip
    fields: tuple[Record, ...]  # where to look for a column that the user names, in this order
    inputs: Record | None = None  # what the rater was shown, where ids differ between projects
    project: str | None = None
    id: str | None = None
    time: str | None = None
    revised: str | None = None  # when it was last saved
    duration: str | None = None
    gold: Ticks | None = None  # another annotation of the item, starred as its ground truth
    editor: str | None = None  # someone else, who has replaced the rater's labels
    multiple: tuple[str, ...] = ()  # the questions declared to take several labels
    regions: bool = False  # it also marks spans or boxes
    caveat: str | None = None  # a sentence on what the export leaves unknown
    # Filled in when answers are collected.
    line: int = 0
    input_name: str | None = None


Files = Sequence[Sequence[Answer]]


class Settled(NamedTuple):
    """Answers once all have been seen, and what was decided from them."""

    files: Files
    decided: tuple[str, ...] = ()


@dataclass(frozen=True)
class Platform:
    format: Format
    recognises: Callable[[Record], bool]
    answers: Callable[[Record], Iterable[Answer]]
    rater_in: Literal["file", "folder"] = "file"  # for records that do not name their rater
    # How much an export tells about its fields, from most to least.
    marks: Literal["choices", "answers", "most inputs", "nothing"] = "answers"
    settle: Callable[[Files], Settled] = Settled  # for what one record alone leaves open

    @property
    def name(self) -> str:
        return self.format.name


def declare(name: str, *, rater: str, item: str, **columns: Any) -> Format:
    """A platform's own names for its columns, so that messages speak its language."""
    return Format(
        name=name,
        rater=rater,
        item=(item,),
        labels=(LABEL,),
        question=QUESTION,
        gold=GOLD,
        task_type="task_type",
        clip_length="clip_length",
        **columns,
    )


def joined(files: Files) -> list[Answer]:
    return [answer for file in files for answer in file]


def text(value: object) -> str | None:
    """A JSON scalar as text, and None where it is blank."""
    if isinstance(value, str):
        # JSON can spell half a character, which no database or terminal accepts.
        return value.encode(errors="replace").decode().strip() or None
    if isinstance(value, list | dict):
        raise TypeError
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value is None else str(value).lower()


def labels(chosen: object) -> tuple[str, ...]:
    """One label or a list of them, without blanks and repeats."""
    return tuple(
        dict.fromkeys(filter(None, map(text, chosen if isinstance(chosen, list) else [chosen])))
    )
