"""A consistent copy of a campaign's database."""

import tempfile
from pathlib import Path

import duckdb

from monitor.errors import MonitorError
from monitor.store.database import open_store


def back_up(path: Path, target: Path) -> None:
    """Through DuckDB, since a plain copy of the file lacks whatever is still in its log."""
    if target.exists():
        raise MonitorError(f"{target} already exists, and was left as it is. Name a new file.")
    with open_store(path) as database:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as folder:
            draft = Path(folder) / "draft.duckdb"
            [(name,)] = database.execute("SELECT current_database()").fetchall()
            source, file = name.replace('"', '""'), str(draft).replace("'", "''")
            try:
                database.execute(
                    f"""ATTACH '{file}' AS "the backup";
                    COPY FROM DATABASE "{source}" TO "the backup";
                    CHECKPOINT "the backup"; DETACH "the backup" """
                )
            except duckdb.Error as error:
                raise MonitorError(f"The backup failed: {str(error).splitlines()[0]}") from None
            draft.replace(target)
