"""Spreadsheet workbooks: xlsx, xls and ods."""

import io
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from monitor.config.columns import Columns
from monitor.errors import MonitorError
from monitor.sources.header import SEARCHED_ROWS, find_header
from monitor.sources.layout import SHEET_COLUMN
from monitor.sources.names import familiarity
from monitor.sources.rows import OrderedRow, spool
from monitor.sources.table import Table, cell_text, column_key, tidy
from monitor.sources.text import Content
from monitor.wording import listed

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class _Sheet(NamedTuple):
    name: str
    header: list[str]
    first_line: int
    rows: list[list[Any]]


def read_workbook(content: Content, settings: Columns | None, scratch: Path) -> Table | None:
    """The sheet that looks most like a log, with every sheet like it."""
    sheets = list(_sheets(content, settings))
    if not sheets:
        return None
    main = max(sheets, key=lambda sheet: (familiarity(sheet.header, settings), len(sheet.rows)))
    keys = [column_key(name) for name in main.header]
    alike = [each for each in sheets if {*map(column_key, each.header), ""} == {*keys, ""}]

    def rows() -> Iterator[OrderedRow]:
        for sheet in alike:
            own = [column_key(name) for name in sheet.header]
            order = None if own == keys else [own.index(key) if key else 0 for key in keys]
            for line, row in enumerate(sheet.rows, sheet.first_line):
                if any(cells := _texts([row[index] for index in order] if order else row)):
                    yield OrderedRow(line, [*cells, sheet.name])

    others = [sheet.name for sheet in sheets if sheet not in alike]
    notes = (f"Sheets with other columns were left out: {listed(others)}.",) if others else ()
    table = spool(rows(), [*main.header, SHEET_COLUMN], str(content.path), scratch)
    return replace(table, notes=notes)


def _sheets(content: Content, settings: Columns | None) -> Iterator[_Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(b"".join(content.blocks()))) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if rows := sheet.to_python(skip_empty_area=False):
                    top = [_texts(row) for row in rows[:SEARCHED_ROWS]]
                    index = find_header(top, settings)
                    yield _Sheet(name, [*map(tidy, top[index])], index + 2, rows[index + 1 :])
    except CalamineError as error:
        raise MonitorError(
            f"{content.path} cannot be read as a workbook ({error}). It may still be being "
            "written. If it is a zip archive, unpack it."
        ) from None


def _texts(row: list[Any]) -> list[str]:
    return [cell if type(cell) is str else cell_text(cell) or "" for cell in row]
