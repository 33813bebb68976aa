"""Writing a table as CSV that is safe to open in a spreadsheet, or as Parquet."""

import tempfile
from contextlib import nullcontext
from pathlib import Path

import duckdb

from monitor.calibration.export.query import Table, select_cells
from monitor.errors import MonitorError
from monitor.store.database import Database, scratch_store
from monitor.store.memory import room_for

SUFFIXES = (".csv", ".parquet")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise MonitorError(f"{path} must end in {' or '.join(SUFFIXES)}.")


def write_table(table: Table, path: Path, store: Database | None = None) -> None:
    """Write it whole or not at all, in the format of the path's suffix. NaN is written as blank.

    An ItemTable needs the store that it came from.
    """
    check_suffix(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        nullcontext(store) if store else scratch_store() as database,
        room_for(database, len(table)),
        tempfile.TemporaryDirectory(dir=path.parent.absolute(), prefix=".export-") as folder,
    ):
        draft = Path(folder) / "draft"
        try:
            if path.suffix.lower() == ".csv":
                select_cells(database, table, guarded=True).write_csv(str(draft))
            else:
                select_cells(database, table, guarded=False).write_parquet(str(draft))
        except duckdb.IOException as error:
            raise MonitorError(f"{path} could not be written.\n{error}") from None
        draft.replace(path)
