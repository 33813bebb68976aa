"""Time each reader on simulated logs: python -m benchmarks.readers [--ratings N] [--only NAME]

Times are processor seconds, and are also given as a ratio to DuckDB parsing the plain CSV.
"""

import argparse
import gzip
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from benchmarks.voicenet_log import write_log
from monitor import sources
from monitor.config import load_settings
from monitor.staging import Intake, Reading
from monitor.store.database import scratch_store
from tests.sources.logs import as_workbook

FILES = 1000
APPENDED = 1000
SHEET_ROWS = 500_000

Case = tuple[str, Path | pd.DataFrame, dict[str, Any]]


def cases(log: Path) -> Iterator[Case]:
    """The same ratings in each form."""

    def copied(name: str, options: str = "", query: str = "FROM log") -> Path:
        database.execute(f"COPY ({query}) TO '{log.with_name(name)}' {options}")
        return log.with_name(name)

    def saved(name: str, data: bytes) -> Path:
        log.with_name(name).write_bytes(data)
        return log.with_name(name)

    database = duckdb.connect()
    database.execute("CREATE TABLE log AS FROM read_csv(?)", [str(log)])
    text = log.read_bytes()
    yield "CSV", log, {}
    yield "CSV with a bad row", saved("bad.csv", text + b"cut,short\n"), {}
    yield "CSV, gzip", saved("log.csv.gz", gzip.compress(text, 1)), {}
    remarks = "SELECT *, 'one' || chr(10) || 'two' AS remark FROM log"
    yield "CSV with values of several lines", copied("remarks.csv", query=remarks), {}
    dates = "SELECT * REPLACE (strftime(created_at, '%d.%m.%Y %H:%M:%S') AS created_at) FROM log"
    yield "CSV with day-first dates", copied("dates.csv", query=dates), {}
    yield "CSV, UTF-16", saved("utf16.csv", text.decode().encode("utf-16")), {}
    yield "CSV, Windows-1252", saved("western.csv", text.replace(b"user_", b"Zo\xeb_")), {}
    parts = f"SELECT *, rowid % {FILES} AS part FROM log"
    yield f"{FILES:,} CSV files", copied("parts", "(FORMAT csv, PARTITION_BY part)", parts), {}
    wide = "PIVOT log ON username USING first(rating) GROUP BY file_name"
    yield "CSV, a column per rater", copied("wide.csv", query=wide), {"wide": "user_*"}
    yield "JSON Lines", copied("log.jsonl"), {}
    yield "JSON array", copied("log.json", "(ARRAY true)"), {}
    yield "Parquet", copied("log.parquet"), {}
    yield "DataFrame", pd.read_csv(log), {}
    header, *rows = (line.split(",") for line in text.decode().splitlines())
    starts = range(0, len(rows), SHEET_ROWS)
    sheets = {f"From{start}": [header, *rows[start : start + SHEET_ROWS]] for start in starts}
    yield "xlsx", saved("log.xlsx", as_workbook(**sheets)), {}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def staged(
    source: Path | pd.DataFrame, flags: dict[str, Any], reading: Reading
) -> tuple[float, int, Intake]:
    frame = None if isinstance(source, Path) else source
    settings = load_settings(sources=[source] if frame is None else [], **flags)
    with scratch_store() as database:
        seconds, intake = timed(lambda: sources.stage(database, settings, reading, frame=frame))
        assert not intake.failures, intake.failures
        [(rows,)] = database.execute("SELECT count(*) FROM staged WHERE problem IS NULL").fetchall()
    return seconds, rows, intake


def followed(log: Path, ratings: int, raters: int) -> Iterator[tuple[str, float, int]]:
    """What the scheduled job pays for the same file."""
    seconds, rows, intake = staged(log, {}, Reading(live=True))
    yield "Followed: first run", seconds, rows
    position = json.loads(json.dumps(intake.deliveries[0].position))
    for name, thorough in (("nothing new", False), ("full check", True)):
        seconds, rows, _ = staged(log, {}, Reading(True, thorough, lambda _: position))
        yield f"Followed: {name}", seconds, rows
    write_log(more := log.with_name("more.csv"), APPENDED, raters=raters, start=ratings)
    with log.open("ab") as file:
        file.write(more.read_bytes().partition(b"\n")[2])
    seconds, rows, _ = staged(log, {}, Reading(True, False, lambda _: position))
    yield f"Followed: {APPENDED:,} rows appended", seconds, rows


def main(ratings: int, raters: int, only: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_log(log := Path(folder) / "log.csv", ratings, raters=raters)
        write_log(small := Path(folder) / "small.csv", 10)
        staged(small, {}, Reading())  # so that imports are not timed
        parse = f"SELECT max(COLUMNS(*)) FROM read_csv('{log}', all_varchar = true)"
        floor, _ = timed(lambda: duckdb.connect().execute(parse).fetchall())

        def show(name: str, seconds: float, rows: int) -> None:
            print(f"| {name} | {rows:,} | {seconds:.3f} | {seconds / floor:.2f} |", flush=True)

        print("| Source | Ratings read | Seconds | Ratio |\n|---|--:|--:|--:|")
        show("DuckDB parsing the CSV", floor, ratings)
        for name, source, flags in cases(log):
            if only in name:
                show(name, *staged(source, flags, Reading())[:2])
        for line in followed(log, ratings, raters):
            show(*line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=500_000)
    parser.add_argument("--raters", type=int, default=50)
    parser.add_argument("--only", default="", help="the readers whose names hold this text")
    main(**vars(parser.parse_args()))
