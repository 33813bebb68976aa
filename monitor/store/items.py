"""The text behind item codes, read from the store when it is asked for."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from monitor.errors import MonitorError, suggestion
from monitor.ratings import Bools, Categories, Ints, Items
from monitor.staging import KEY_SEPARATOR
from monitor.stats.codes import compact
from monitor.store.database import Database
from monitor.store.sources import item_key

if TYPE_CHECKING:
    import pandas as pd

ITEM = "item"

_PARTS = f"string_split(name, chr({ord(KEY_SEPARATOR)}))"


def key_part(index: int) -> str:
    """SQL for one column of the key, in a row of `items`. A blank is NULL."""
    return f"nullif({_PARTS}[{index + 1}], '')"


class StoredItems:
    """`monitor.ratings.Items`, for as long as the store is open."""

    def __init__(self, database: Database) -> None:
        self._database = database

    @cached_property
    def key(self) -> tuple[str, ...]:
        return item_key(self._database)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        kept = self._database.execute(
            "SELECT DISTINCT unnest(json_keys(attributes)) FROM items "
            "WHERE attributes IS NOT NULL ORDER BY ALL"
        ).fetchall()
        return tuple(dict.fromkeys([*self.key, *(name for (name,) in kept)]))

    @cached_property
    def count(self) -> int:
        [(count,)] = self._database.execute("SELECT count(*) FROM items").fetchall()
        return int(count)

    def names(self, items: Ints) -> list[str]:
        names = self._coded(f"array_to_string({_PARTS}, ' / ')", items)
        return [names.names[code] if code >= 0 else "" for code in names.codes]

    def column(self, name: str, items: Ints | None = None) -> Categories:
        known = self.key if name in self.key else self.columns
        spelt = {column.casefold(): column for column in known}.get(name.casefold())
        if spelt is None:
            raise MonitorError(f"Items have no column {name!r}. {suggestion(name, self.columns)}")
        if spelt in self.key:
            return self._coded(key_part(self.key.index(spelt)), items)
        pointer = "/" + spelt.replace("~", "~0").replace("/", "~1")
        return self._coded("json_extract_string(attributes, ?)", items, [pointer])

    def listed_in(self, table: Mapping[int, Sequence[str | None]]) -> Bools:
        """By item: whether its key matches a row of the table, which has some of its parts."""
        parts = ", ".join(f"{_PARTS}[{index + 1}]" for index in table)
        rows = json.dumps(list(zip(*table.values(), strict=True)))
        return self._where(f"""[{parts}] IN (SELECT unnest(from_json(?, '[["VARCHAR"]]')))""", rows)

    def named_like(self, pattern: str) -> Bools:
        """By item: whether any part of its key matches the glob."""
        matching = f"list_filter({_PARTS}, lambda part: lower(part) GLOB lower(?))"
        return self._where(f"len({matching}) > 0", pattern)

    def _where(self, condition: str, value: str) -> Bools:
        mask = np.zeros(self.count, dtype=bool)
        found = self._database.execute(f"SELECT id FROM items WHERE {condition}", [value])
        mask[np.asarray(found.fetchnumpy()["id"])] = True
        return mask

    def _coded(self, expression: str, items: Ints | None, values: Sequence[str] = ()) -> Categories:
        if items is None:
            return self._coded_by_item(expression, values)
        wanted = compact(items)[0]
        # Picking out most of the items takes longer than reading them all.
        found = self._coded_by_item(
            expression, values, only=wanted if 2 * len(wanted) < self.count else None
        )
        codes = found.codes[items]
        is_filled = codes >= 0
        used, codes[is_filled] = compact(codes[is_filled])
        return Categories(codes, tuple(np.array(found.names, dtype=object)[used]))

    def _coded_by_item(
        self, expression: str, values: Sequence[str], only: Ints | None = None
    ) -> Categories:
        codes = np.full(self.count, -1, dtype=np.int32)
        chosen = "true" if only is None else "id IN (FROM wanted)"
        self._database.register("wanted", {"id": codes[:0] if only is None else only})
        self._database.execute(
            f"""
            CREATE OR REPLACE TEMP TABLE texts AS
            SELECT id, {expression} AS text FROM items WHERE {chosen}
            """,
            values,
        )
        self._database.unregister("wanted")
        distinct = "SELECT DISTINCT text FROM texts WHERE text != '' ORDER BY text"
        names = self._database.execute(distinct).fetchnumpy()["text"]
        found = self._database.execute(f"""
            SELECT id, code FROM texts
            JOIN (SELECT text, row_number() OVER (ORDER BY text) - 1 AS code FROM ({distinct}))
            USING (text)
        """).fetchnumpy()
        codes[np.asarray(found["id"])] = found["code"]
        return Categories(codes, tuple(names))


@dataclass(frozen=True, eq=False)
class ItemTable:
    """Rows about items, whose keys stay in the store so that it can write them without Python."""

    frame: "pd.DataFrame"  # its column ITEM holds codes, and stands where the key's columns go
    items: Items
    headings: tuple[str, ...]  # of the key's columns
    sections: Ints | None = None  # by row; where given, rows go in order of section and then key

    def __len__(self) -> int:
        return len(self.frame)

    def spelt_out(self) -> "pd.DataFrame":
        """With the key's text, so that it outlasts the store."""
        import pandas as pd

        codes, place = self.frame[ITEM].to_numpy(), list(self.frame).index(ITEM)
        table = self.frame.drop(columns=ITEM)
        for index, (heading, name) in enumerate(zip(self.headings, self.items.key, strict=True)):
            part = pd.Series(categorical(self.items.column(name, codes)))
            table.insert(place + index, heading, part)
        if self.sections is None:
            return table
        by_key = table.sort_values(list(self.headings)).index.to_numpy()
        order = by_key[np.argsort(self.sections[by_key], kind="stable")]
        return table.take(order).reset_index(drop=True)


def categorical(column: Categories) -> "pd.Categorical":
    import pandas as pd

    return pd.Categorical.from_codes(column.codes, pd.Index(column.names, dtype="str"))
