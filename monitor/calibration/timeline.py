"""Where notes and findings fall among the rows of a log, with or without times."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from monitor.findings import Finding, Moment
from monitor.ratings import Bools, Ints, Ratings, find_superseded, name_codes
from monitor.store.notes import Note


def time_row(ratings: Ratings, time: datetime) -> int | None:
    """The first row at or after a time; None if the log has no times."""
    return None if ratings.time is None else _rows_at(ratings.time, time)[0]


def note_row(ratings: Ratings, note: Note) -> int | None:
    """The first row after a note; None if the note cannot be placed in this log."""
    if (row := time_row(ratings, note.time)) is not None:
        return row
    if (standing := note.positions.get(ratings.codebook.question)) is None:
        return None
    # Only a rater's first answer on an item adds to the number of standing ratings.
    return _rows_until(standing, skipping=repeats(ratings))


def moment_row(ratings: Ratings, moment: Moment) -> int:
    """The row of a finding's moment.

    Its time outlasts later edits, which shift its count. So the count only chooses among the rows
    of that time, which in a log of dates are a whole day's.
    """
    by_count = _rows_until(moment.rating - 1, skipping=ratings.superseded)
    if moment.time is None or ratings.time is None:
        return by_count
    first, end = _rows_at(ratings.time, moment.time)
    return max(first, min(by_count, end - 1))


def concerned(ratings: Ratings, raters: Sequence[str]) -> Sequence[int]:
    """The codes of the named raters; of everyone where none is named."""
    names = ratings.codebook.raters
    return name_codes(names, raters) if raters else range(len(names))


def fresh_starts(ratings: Ratings, notes: Sequence[Note]) -> Ints:
    """By rater: the first row after their latest coaching, or 0."""
    starts = np.zeros(len(ratings.codebook.raters), dtype=np.int64)
    for note in notes:
        if note.kind == "coaching" and (row := note_row(ratings, note)) is not None:
            np.maximum.at(starts, np.array(concerned(ratings, note.raters), dtype=int), row)
    return starts


def scope(ratings: Ratings, finding: Finding) -> tuple[int, ...]:
    """The task types that a finding names, itself or through a group."""
    groups = ratings.codebook.groups
    members = [code for name in finding.task_types for code in groups.get(name, ())]
    return (*name_codes(ratings.codebook.task_types, finding.task_types), *members)


def repeats(ratings: Ratings) -> Bools:
    """Answers on an item that the rater had answered before."""
    return find_superseded(ratings.rater[::-1], ratings.item[::-1])[::-1]


def _rows_at(times: NDArray[np.datetime64], time: datetime) -> tuple[int, int]:
    """The first row at or after a time, and the first after it."""
    # As integers, blank times come before all others, which is where the log has them.
    stamp = np.datetime64(time.astimezone(UTC).replace(tzinfo=None), "us").view(np.int64)
    stamps = times.astype("datetime64[us]", copy=False).view(np.int64)
    first, end = np.searchsorted(stamps, [stamp, stamp + 1]).tolist()
    return first, end


def _rows_until(count: int, *, skipping: Bools) -> int:
    """How many rows it takes to count so many."""
    skipped = np.flatnonzero(skipping)
    counted_before = skipped - np.arange(len(skipped))
    return int(np.clip(count + np.searchsorted(counted_before, count), 0, len(skipping)))
