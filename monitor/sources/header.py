"""Finding the row of column names, below any title."""

from collections.abc import Sequence

from monitor.config.columns import Columns
from monitor.sources.names import familiarity

SEARCHED_ROWS = 30
_PLAINLY_NAMES = 3


def find_header(rows: Sequence[Sequence[str]], settings: Columns | None) -> int:
    """The first row that is mostly filled, unless a later one has more of the ordinary names."""
    rows = rows[:SEARCHED_ROWS]
    filled = [sum(map(bool, map(str.strip, row))) for row in rows]
    # The median, since one malformed row may be far longer than the header.
    usual = sorted(filter(None, filled)) or [0]
    enough = usual[len(usual) // 2] / 2
    first = next((index for index, count in enumerate(filled) if count > enough), 0)
    if familiarity(rows[first], settings) >= _PLAINLY_NAMES:
        return first
    scores = [familiarity(row, settings) for row in rows]
    best = scores.index(max(scores))
    return best if scores[best] >= max(2, 2 * scores[first]) else first
