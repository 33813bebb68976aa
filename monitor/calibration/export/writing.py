"""Writing a table as CSV that is safe to open in a spreadsheet, or as Parquet."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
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
                database.from_df(_with_text(frame, guarded)).write_csv(str(draft))
            else:
                database.from_df(_with_text(frame, str)).write_parquet(str(draft))
        except duckdb.IOException as error:
            raise MonitorError(f"{path} could not be written.\n{error}") from None
        draft.replace(path)


def _with_text(frame: pd.DataFrame, spell: Callable[[str], str]) -> pd.DataFrame:
    """Each distinct text is spelt once, as plain strings: DuckDB is slow with many categories."""

    def respelt(column: "pd.Series[str]") -> "pd.Series[str]":
        if column.dtype.kind != "O":
            return column
        codes, distinct = pd.factorize(column)
        cells = [spell(cell) if isinstance(cell, str) else cell for cell in distinct.tolist()]
        return pd.Series(np.array([*cells, None], dtype=object)[codes], column.index, object)

    return pd.DataFrame({spell(str(name)): respelt(column) for name, column in frame.items()})
