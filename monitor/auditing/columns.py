"""The columns that items are grouped by: the log's own, and those derived by a pattern."""

import re
from collections.abc import Callable

import numpy as np

from monitor.auditing.votes import Votes
from monitor.config.analysis import Audit
from monitor.ratings import Categories
from monitor.stats.codes import compact

TASK_TYPE = "task_type"
BLANK = "(none)"

_NAMES_A_THING = re.compile(
    r"(?<![a-z])(id|uid|uuid|key|index|item|file|filename|path|url|clip|audio|image|video|text)"
    r"(?![a-z])"
)
_FEWEST_ITEMS_IN_A_CATEGORY = 5  # on average


def read_column(name: str, votes: Votes, audit: Audit) -> Categories:
    """A value for each rated item, with no blanks, coded in order of name."""
    items = votes.ratings.codebook.items
    if derived := audit.derived.get(name):
        source = items.column(derived.column, votes.items)
        values = [_extract(derived.pattern, text) for text in source.names]
    elif name == TASK_TYPE and name not in items.columns:
        return votes.task_types
    else:
        source = items.column(name, votes.items)
        values = list(source.names)
    names = sorted({*values, BLANK})
    code_of = {name: code for code, name in enumerate(names)}
    used, codes = compact(np.array([code_of[value] for value in [*values, BLANK]])[source.codes])
    return Categories(codes, tuple(names[code] for code in used))


def find_category(votes: Votes, audit: Audit, read: Callable[[str], Categories]) -> str | None:
    """The declared column, else one named `category`, else what the item's key asks about."""
    items = votes.ratings.codebook.items
    named = (name for name in [*audit.derived, *items.columns] if name.casefold() == "category")
    asked_about = (
        name
        for name in (items.key if len(items.key) > 1 else ())
        if not _NAMES_A_THING.search(name.casefold()) and _is_category(read(name), votes)
    )
    return audit.category or next(named, None) or next(asked_about, None)


def _is_category(column: Categories, votes: Votes) -> bool:
    task_types = {name.casefold() for name in votes.task_types.names}
    is_task_type = {name.casefold() for name in column.names} == task_types
    most = len(votes.items) / _FEWEST_ITEMS_IN_A_CATEGORY
    return 1 < len(column.names) <= most and not is_task_type


def _extract(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.search(text)
    return (match and match[min(pattern.groups, 1)]) or BLANK
