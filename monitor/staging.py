"""The hand-over from sources to the store: rows in a temporary table, and a note on each source."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

# Joins the columns of an item's key. No ordinary text holds it, so different keys cannot collide.
KEY_SEPARATOR = "\x1f"

# Text is trimmed, keeps its letter case, and is NULL where blank.
CREATE_STAGED = """
CREATE OR REPLACE TEMP TABLE staged (
    source      INTEGER,    -- index into Intake.deliveries
    line        INTEGER,    -- where the row stands in its source, from 1
    record      VARCHAR,    -- a live source's own id for what the row came from
    question    VARCHAR,    -- NULL where the source asks one unnamed question
    rater       VARCHAR,
    item        VARCHAR,    -- the key's parts, joined by KEY_SEPARATOR
    task_type   VARCHAR,
    label       VARCHAR,    -- NULL is a skip
    time        TIMESTAMP,  -- UTC
    duration    FLOAT,      -- seconds
    clip_length FLOAT,      -- seconds
    gold        VARCHAR,
    anchor      BOOLEAN,    -- NULL where the source has no anchor column
    attributes  VARCHAR,    -- a JSON object of Settings.kept_columns, other than the key's
    problem     VARCHAR     -- why the row is rejected; its other columns may then be NULL
)
"""

# Whatever a source needs to carry on where it stopped. It is stored as JSON, so holds no secret.
Position = Mapping[str, Any]


@dataclass(frozen=True)
class Delivery:
    """What one source brought. A source with no news brings none.

    `extent` says how the staged rows relate to those stored from the same source:
    - appended: they follow them.
    - whole: they are all that a file now holds. Stored rows that it has lost are kept.
    - anew: they replace all of them, because the same content now reads differently.
    - records: they replace the stored rows of their records.

    The stored rows of `deleted` records are withdrawn, whatever the extent.
    """

    source: str  # a lasting name with no secret in it; for a file, its absolute path
    extent: Literal["appended", "whole", "anew", "records"]
    position: Position
    item_key: tuple[str, ...]  # the names of the key's parts
    inferred: tuple[str, ...] = ()  # short sentences on the format and columns that were used
    deleted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """A source that could not be read this time. None of its rows are staged."""

    source: str
    reason: str  # names the source


@dataclass(frozen=True)
class Intake:
    deliveries: tuple[Delivery, ...] = ()
    failures: tuple[Failure, ...] = ()


@dataclass(frozen=True)
class Reading:
    """How to read the sources this time. The defaults suit one look at a finished log."""

    live: bool = False  # files may still be being written, so a cut-off last record waits
    thorough: bool = False  # look for edits and deletions that a cheap check would miss
    position: Callable[[str], Position | None] = lambda source: None
    records: Callable[[str], frozenset[str]] = lambda source: frozenset()  # those stored
    progress: Callable[[str, float], None] = lambda source, share_done: None
