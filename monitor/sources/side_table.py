"""Small tables that go with a log: the anchors, the raters' set-up, a model's scores."""

import tempfile
from pathlib import Path

import duckdb

from monitor.errors import MonitorError
from monitor.sources.growth import Visit
from monitor.sources.layout import SHEET_COLUMN
from monitor.sources.opening import Opener
from monitor.sources.receipts import plain_errors
from monitor.sources.tail import Tail
from monitor.sources.values import as_text, select_rows
from monitor.staging import Reading


def read_side_table(path: Path) -> dict[str, list[str | None]]:
    with (
        plain_errors(str(path)),
        tempfile.TemporaryDirectory(prefix="monitor-") as scratch,
        duckdb.connect(config={"autoinstall_known_extensions": False}) as database,
    ):
        tail = Tail.of(Visit.to(path, Reading()))
        table = Opener(database, None, Path(scratch)).open(tail, in_place=False)
        if table is None or not table.names:
            raise MonitorError(f"{path} is empty.")
        names = [name for name in dict.fromkeys(table.names) if name != SHEET_COLUMN]
        rows = select_rows(database, table, (as_text(table[name]) for name in names)).fetchall()
    for line, problem, *_ in rows:
        if problem:
            raise MonitorError(f"{path}, line {line}: {problem}.")
    rows = [row[2:] for row in rows if any(row[2:])]
    return {name: [row[index] for row in rows] for index, name in enumerate(names)}
