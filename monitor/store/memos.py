"""Small named values that one run leaves for the next."""

import json
from typing import Any

from monitor.store.database import Database


def recall(database: Database, name: str, default: Any = None) -> Any:
    row = database.execute("SELECT value FROM memos WHERE name = ?", [name]).fetchone()
    return json.loads(row[0]) if row else default


def remember(database: Database, name: str, value: Any) -> None:
    database.execute("DELETE FROM memos WHERE name = ?", [name])
    database.execute("INSERT INTO memos VALUES (?, ?)", [name, json.dumps(value)])
