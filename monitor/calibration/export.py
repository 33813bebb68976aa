"""Writing a table as CSV that is safe to open in a spreadsheet, or as Parquet."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from monitor.errors import MonitorError
from monitor.store.database import scratch_store

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".csv", ".parquet")

# Text that already has apostrophes before a formula gets one more, so that the guard can be undone.
_FORMULA = r"^('*\s*[=+\-@]|[\t\r])"
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise MonitorError(f"{path.name} must end in {' or '.join(SUFFIXES)}.")


def write_table(frame: "pd.DataFrame", path: Path) -> None:
    """Write it whole or not at all, in the format of the path's suffix. NaN is written as blank.

    In CSV, text that a spreadsheet would run gets an apostrophe before it. Numbers never do.
    """
    check_suffix(path)
    is_csv = path.suffix.lower() == ".csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    with (
        scratch_store() as database,
        tempfile.TemporaryDirectory(dir=path.parent.absolute(), prefix=".export-") as folder,
    ):
        table = database.from_df(frame.set_axis([f"c{n}" for n in range(frame.shape[1])], axis=1))
        table.create_view("exported")
        names = [str(name) for name in frame.columns]
        if is_csv:
            guarded = f"SELECT list_transform(?::VARCHAR[], lambda name: {_guarded('name')})"
            [(names,)] = database.execute(guarded, [names]).fetchall()
        columns, texts = [], []
        for column, kind, name in zip(table.columns, table.types, names, strict=True):
            is_text = kind.id in ("varchar", "enum")
            value = f"{column}::VARCHAR" if is_text else column
            columns.append(f"{_guarded(value) if is_text and is_csv else value} AS {_quoted(name)}")
            texts += [_quoted(name)] * is_text
        # Quotes keep "a;=1" in one cell where a spreadsheet splits on semicolons.
        quoting = f", FORCE_QUOTE ({', '.join(texts)})" if texts else ""
        options = f"FORMAT csv{quoting}" if is_csv else "FORMAT parquet"
        draft = Path(folder) / "draft"
        try:
            database.execute(
                f"COPY (SELECT {', '.join(columns)} FROM exported) TO ? ({options})", [str(draft)]
            )
        except duckdb.IOException as error:
            raise MonitorError(f"{path} could not be written.\n{error}") from None
        draft.replace(path)


def _guarded(text: str) -> str:
    formula = _FORMULA.replace("'", "''")
    return (
        f"CASE WHEN regexp_matches({text}, '{formula}') AND NOT regexp_full_match({text}, '{_NUMBER}') "
        f"THEN '''' || {text} ELSE {text} END"
    )


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
