"""A table as a query for its cells, so that DuckDB does the work on text."""

import json
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation, SQLExpression

from monitor.calibration.formulas import guard
from monitor.store.database import Database
from monitor.store.items import ITEM, ItemTable, key_part

Table = pd.DataFrame | ItemTable
Spelling = Callable[[str], str]  # from SQL for a text to SQL for how that text is written


class _Cell(NamedTuple):
    heading: str
    sql: str


def select_cells(database: Database, table: Table, *, guarded: bool) -> DuckDBPyRelation:
    """If `guarded`, no text in it, headings included, can act as a spreadsheet's formula."""
    spell = guard if guarded else _unchanged
    frame = table.frame if isinstance(table, ItemTable) else table
    # A heading can hold a log's text, so the query knows the columns by number.
    columns = {
        f"column_{index}": _with_categories_spelt(database, column, spell)
        for index, (_, column) in enumerate(frame.items())
    }
    rows = database.from_df(pd.DataFrame(columns, copy=False))
    cells: list[_Cell] = []
    for heading, name, kind in zip(frame.columns, columns, rows.types, strict=True):
        if isinstance(table, ItemTable) and heading == ITEM:
            rows, key = _joined_to_keys(database, table, columns, name, spell)
            cells += key
        else:
            cells.append(_Cell(heading, _written(name, kind.id, spell)))
    headings = _spelt(database, (cell.heading for cell in cells), spell)
    named = zip(cells, headings, strict=True)
    return rows.select(*(SQLExpression(cell.sql).alias(heading) for cell, heading in named))


def _unchanged(text: str) -> str:
    return text


def _written(column: str, kind: str, spell: Spelling) -> str:
    if kind == "enum":  # its categories are spelt already
        return f"{column}::VARCHAR"
    return spell(column) if kind == "varchar" else column


def _joined_to_keys(
    database: Database, table: ItemTable, columns: dict[str, pd.Series], item: str, spell: Spelling
) -> tuple[DuckDBPyRelation, list[_Cell]]:
    """The rows in their order, and the cells of the item's key in them."""
    parts = {f"part_{index}": key_part(index) for index in range(len(table.headings))}
    keys = (
        database.table("items")
        .select(", ".join(["id", *(f"{sql} AS {part}" for part, sql in parts.items())]))
        .select(", ".join(["*", *(f"{spell(part)} AS spelt_{part}" for part in parts)]))
    )
    if table.sections is None:
        rank, order = np.arange(len(table)), ["rank"]
    else:
        rank, order = np.asarray(table.sections), ["rank", *parts]
    rows = database.from_df(pd.DataFrame({**columns, "rank": rank}, copy=False))
    joined = rows.join(keys, f"id = {item}").order(", ".join(order))
    return joined, [*map(_Cell, table.headings, (f"spelt_{part}" for part in parts))]


def _with_categories_spelt(database: Database, column: pd.Series, spell: Spelling) -> pd.Series:
    """Spelling each category once is much quicker than spelling each cell."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return column.cat.rename_categories(_spelt(database, column.cat.categories, spell))


def _spelt(database: Database, texts: Iterable[str], spell: Spelling) -> list[str]:
    query = f"""SELECT {spell("text")} FROM unnest(from_json(?, '["VARCHAR"]')) AS texts(text)"""
    return [text for (text,) in database.execute(query, [json.dumps(list(texts))]).fetchall()]
