"""Where notes and findings fall among the rows of a log, with or without times."""

from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np

from monitor.findings import Finding, Moment
from monitor.ratings import Bools, Ints, Ratings, find_superseded, name_codes
from monitor.store.notes import Note


def time_row(ratings: Ratings, time: datetime) -> int | None:
    """The first row at or after a time; None if the log has no times."""
    if ratings.time is None:
        return None
    # As integers, blank times come before all others, which is where the log has them.
    stamp = np.datetime64(time.astimezone(UTC).replace(tzinfo=None), "us").view(np.int64)
    times = ratings.time.astype("datetime64[us]", copy=False).view(np.int64)
    return int(np.searchsorted(times, stamp))


def note_row(ratings: Ratings, note: Note) -> int | None:
    """The first row after a note; None if the note cannot be placed in this log."""
    if (row := time_row(ratings, note.time)) is not None:
        return row
    if (standing := note.positions.get(ratings.codebook.question)) is None:
        return None
    # Only a rater's first answer on an item adds to the number of standing ratings.
    return _rows_until(~_repeats(ratings), standing)


def moment_row(ratings: Ratings, moment: Moment) -> int:
    """The first row of a finding's moment. Its time, where it has one, outlasts later edits."""
    if moment.time and (row := time_row(ratings, moment.time)) is not None:
        return row
    return _rows_until(~ratings.superseded, moment.rating - 1)


def concerned(ratings: Ratings, raters: Sequence[str]) -> Sequence[int]:
    """The codes of the named raters; of everyone where none is named."""
    names = ratings.codebook.raters
    return name_codes(names, raters) if raters else range(len(names))


def fresh_starts(ratings: Ratings, notes: Sequence[Note]) -> dict[int, int]:
    """By rater code: the first row after their latest coaching."""
    starts: dict[int, int] = {}
    for note in notes:
        if note.kind == "coaching" and (row := note_row(ratings, note)) is not None:
            starts |= {
                code: max(row, starts.get(code, 0)) for code in concerned(ratings, note.raters)
            }
    return starts


def rows_to_redo(ratings: Ratings, finding: Finding) -> Ints:
    """The standing ratings of a finding's raters and task types, from its onset to its end.

    An answer that was given again after the finding fired has been redone, and is left out.
    """
    first = moment_row(ratings, finding.onset)
    end = len(ratings) if finding.ended is None else moment_row(ratings, finding.ended) + 1
    chosen = np.isin(ratings.rater[first:end], concerned(ratings, finding.raters))
    if task_types := scope(ratings, finding):
        chosen &= np.isin(ratings.task_type[first:end], task_types)
    rows = np.flatnonzero(chosen) + first
    is_redone = _repeats(ratings[rows]) & (rows > moment_row(ratings, finding.fired))
    return rows[~is_redone & ~ratings.superseded[rows]]


def scope(ratings: Ratings, finding: Finding) -> tuple[int, ...]:
    """The task types that a finding names, itself or through a group."""
    groups = ratings.codebook.groups
    members = [code for name in finding.task_types for code in groups.get(name, ())]
    return (*name_codes(ratings.codebook.task_types, finding.task_types), *members)


def _repeats(ratings: Ratings) -> Bools:
    """Answers on an item that the rater had answered before."""
    return find_superseded(ratings.rater[::-1], ratings.item[::-1])[::-1]


def _rows_until(is_counted: Bools, count: int) -> int:
    """How many rows it takes to count so many."""
    return min(int(np.searchsorted(np.append(0, is_counted.cumsum()), count)), len(is_counted))
