"""A table as a query for its cells, so that DuckDB does the work on text."""

import json
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation, SQLExpression

from monitor.store.database import Database
from monitor.store.items import ITEM, ItemTable, key_part

Table = pd.DataFrame | ItemTable
Spelling = Callable[[str], str]  # from SQL for a text to SQL for how that text is written


def select_cells(database: Database, table: Table, spell: Spelling) -> DuckDBPyRelation:
    frame = table.frame if isinstance(table, ItemTable) else table
    # A heading can hold a log's text, so the query knows the columns by number.
    columns = {
        f"column_{index}": _with_categories_spelt(database, column, spell)
        for index, (_, column) in enumerate(frame.items())
    }
    rows = database.from_df(pd.DataFrame(columns, copy=False))
    headings = list(frame.columns)
    cells = [
        {"varchar": spell(name), "enum": f"{name}::VARCHAR"}.get(kind.id, name)
        for name, kind in zip(columns, rows.types, strict=True)
    ]
    if isinstance(table, ItemTable):
        place = headings.index(ITEM)
        rows, key = _joined_to_keys(database, table, columns, cells[place], spell)
        headings[place : place + 1], cells[place : place + 1] = table.headings, key
    named = zip(cells, _spelt(database, headings, spell), strict=True)
    return rows.select(*(SQLExpression(cell).alias(heading) for cell, heading in named))


def _joined_to_keys(
    database: Database, table: ItemTable, columns: dict[str, pd.Series], item: str, spell: Spelling
) -> tuple[DuckDBPyRelation, list[str]]:
    """The rows in their order, and the names of the key's cells in them."""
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
    return joined, [f"spelt_{part}" for part in parts]


def _with_categories_spelt(database: Database, column: pd.Series, spell: Spelling) -> pd.Series:
    """Spelling each category once is much quicker than spelling each cell."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    return column.cat.rename_categories(_spelt(database, column.cat.categories, spell))


def _spelt(database: Database, texts: Iterable[str], spell: Spelling) -> list[str]:
    query = f"""SELECT {spell("text")} FROM unnest(from_json(?, '["VARCHAR"]')) AS texts(text)"""
    return [text for (text,) in database.execute(query, [json.dumps(list(texts))]).fetchall()]
