"""A small table of frozen dataclasses, each kept as one JSON document."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, TypeAdapter

from monitor.store.database import Database

Row = TypeVar("Row")


@dataclass(frozen=True)
class Documents(Generic[Row]):
    table: str
    kind: type[Row]
    key: Callable[[Row], str]

    def load(self, database: Database) -> tuple[Row, ...]:
        """Every row, in the order in which they were first saved."""
        rows = database.execute(f"SELECT document FROM {self.table} ORDER BY position").fetchall()
        return tuple(self._codec.validate_json(document) for (document,) in rows)

    def save(self, database: Database, rows: Iterable[Row]) -> None:
        """Add rows, or replace those with the same key."""
        documents = {self.key(row): self.document(row) for row in rows}
        if not documents:
            return
        database.execute(
            f"""
            MERGE INTO {self.table} USING (
                SELECT unnest($keys) AS key, unnest($documents) AS document,
                    generate_subscripts($keys, 1)
                    + (SELECT coalesce(max(position), 0) FROM {self.table}) AS position
            ) AS saved USING (key)
            WHEN MATCHED THEN UPDATE SET document = saved.document
            WHEN NOT MATCHED THEN INSERT BY NAME
            """,
            {"keys": list(documents), "documents": list(documents.values())},
        )

    def delete(self, database: Database, rows: Iterable[Row]) -> None:
        if keys := [self.key(row) for row in rows]:
            database.execute(f"DELETE FROM {self.table} WHERE key IN (SELECT unnest(?))", [keys])

    def document(self, row: Row) -> str:
        return self._codec.dump_json(row).decode()

    @cached_property
    def _codec(self) -> TypeAdapter[Row]:
        # An undefined figure must come back as NaN. Only a union lets a dataclass be configured.
        union: Any = self.kind | None
        return TypeAdapter(union, config=ConfigDict(ser_json_inf_nan="constants"))
