"""A table of model scores, matched to the rated items."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.auditing.columns import TASK_TYPE
from monitor.auditing.score_columns import Table, find_column, read_scores, unpivoted
from monitor.auditing.votes import Votes
from monitor.errors import MonitorError
from monitor.ratings import Categories, Floats, Ints
from monitor.scales import label_key, name_key
from monitor.stats.codes import places_by_name
from monitor.stats.prediction import deal_folds
from monitor.wording import listed


@dataclass(frozen=True)
class ItemScores:
    """One model's scores by rated item: higher for present, and NaN where it gave none."""

    model: str
    score: Floats
    fold: Ints
    unmatched_rows: int


def match_scores(table: Table, votes: Votes) -> list[ItemScores]:
    """The table has some or all of the item's columns. Empty where it is for other questions."""
    codebook, items = votes.ratings.codebook, votes.ratings.codebook.items
    parts = {part: items.column(part, votes.items) for part in items.key}
    for part, column in parts.items():
        if not find_column(table, part):
            table = unpivoted(table, part, column.names)
    key = {part: name for part in parts if (name := find_column(table, part))}
    if not key:
        raise MonitorError(
            f"The scores need the item's columns: {listed(items.key)}. "
            f"They have {listed(list(table))}."
        )
    asked = find_column(table, "question")
    if codebook.question and asked and asked not in key.values():
        table = _rows_where(table, asked, codebook.question)
        if not table[asked]:
            return []

    of_item, of_row = _shared_codes([(parts[part], table[name]) for part, name in key.items()])
    is_matched = np.isin(of_row, of_item)
    if not is_matched.any():
        raise MonitorError(
            f"No row of the scores names a rated item. Write {listed(list(key))} as in the log, "
            f"whose first item is {items.names(votes.items[:1])[0]!r}."
        )

    def by_item(model: str, by_row: Floats) -> Floats:
        rows = np.flatnonzero(is_matched & ~np.isnan(by_row))
        by_key = np.full(of_item.max() + 1, np.nan)
        by_key[of_row[rows]] = by_row[rows]
        if len(clashes := rows[by_key[of_row[rows]] != by_row[rows]]):
            example = " / ".join(table[name][clashes[0]] or "" for name in key.values())
            raise MonitorError(
                f"{example!r} has two different scores in {model}.\n"
                f"Give a row for each {' + '.join(items.key)}, and a column for each model."
            )
        return by_key[of_item]

    folds = deal_folds(of_item)
    return [
        ItemScores(
            model, by_item(model, by_row), folds, int(np.isfinite(by_row[~is_matched]).sum())
        )
        for model, by_row in read_scores(table, [*items.columns, TASK_TYPE], codebook.scale).items()
    ]


def _rows_where(table: Table, column: str, value: str) -> Table:
    wanted = name_key(value)
    rows = [row for row, cell in enumerate(table[column]) if name_key(cell or "") == wanted]
    return {name: [cells[row] for row in rows] for name, cells in table.items()}


def _shared_codes(parts: list[tuple[Categories, Sequence[str | None]]]) -> tuple[Ints, Ints]:
    """One number for each distinct key, in order of its text: of the items, and of the rows."""
    items, rows = len(parts[0][0].codes), len(parts[0][1])
    joined = np.zeros(items + rows, dtype=np.int64)
    for column, cells in parts:
        size = len(column.names)
        place = np.append(places_by_name(column.names), [size, size + 1])
        both = place[np.concatenate([column.codes, _codes_of(cells, column.names)])]
        joined = np.unique(joined * (size + 2) + both, return_inverse=True)[1]
    return joined[:items], joined[items:]


def _codes_of(cells: Sequence[str | None], names: Sequence[str]) -> Ints:
    """-1 for a blank and -2 for a stranger. Another spelling counts if it fits only one name."""
    code_of: dict[str | None, int] = {None: -1, **{name: at for at, name in enumerate(names)}}
    if strangers := {cell for cell in cells if cell and cell not in code_of}:
        keys = list(map(label_key, names))
        uses = Counter(keys)
        by_key = {key: code for code, key in enumerate(keys) if uses[key] == 1}
        code_of |= {cell: by_key.get(label_key(cell), -2) for cell in strangers}
    return np.array([code_of[cell or None] for cell in cells], dtype=np.int64)
