"""Writing a table as CSV that is safe to open in a spreadsheet, or as Parquet."""

import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from monitor.calibration.formulas import guarded
from monitor.errors import MonitorError
from monitor.store.database import scratch_store

SUFFIXES = (".csv", ".parquet")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise MonitorError(f"{path} must end in {' or '.join(SUFFIXES)}.")


def write_table(frame: pd.DataFrame, path: Path) -> None:
    """Write it whole or not at all, in the format of the path's suffix. NaN is written as blank."""
    check_suffix(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        scratch_store() as database,
        tempfile.TemporaryDirectory(dir=path.parent.absolute(), prefix=".export-") as folder,
    ):
        draft = Path(folder) / "draft"
        try:
            if path.suffix.lower() == ".csv":
                database.from_df(_without_formulas(frame)).write_csv(str(draft))
            else:
                database.from_df(frame).write_parquet(str(draft))
        except duckdb.IOException as error:
            raise MonitorError(f"{path} could not be written.\n{error}") from None
        draft.replace(path)


def _without_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    def guard(column: "pd.Series[str]") -> "pd.Series[str]":
        if column.dtype.kind != "O":
            return column
        distinct = column.astype("category").cat
        return distinct.rename_categories(
            lambda cell: guarded(cell) if isinstance(cell, str) else cell
        )

    return pd.DataFrame({guarded(str(name)): guard(column) for name, column in frame.items()})
