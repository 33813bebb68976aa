"""Printing, in a way that keeps a log's text from acting as markup or terminal codes."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from monitor.cli.lines import harmless

_WIDTH_IN_A_PIPE = 120


def say(line: str = "", style: str = "") -> None:
    console = _console()
    console.print(_plain(line, style), soft_wrap=not console.is_terminal)


def indented(line: str, style: str = "") -> None:
    console = _console()
    for part in _plain(line, style).wrap(console, console.width - 2):
        part.rstrip()
        console.print(Text("  ") + part)


def heading(title: str) -> None:
    say(f"\n{title}", "bold")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, left: int = 1) -> None:
    """The first `left` columns hold names, and the rest figures."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, header_style="dim")
    for index, title in enumerate(header):
        grid.add_column(_plain(title), justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        grid.add_row(*(_plain(str(cell)) for cell in row))
    _console().print(grid)


def print_json(document: Any) -> None:
    print(json.dumps(document, allow_nan=False))


def _plain(text: str, style: str = "") -> Text:
    return Text(harmless(text), style)


def _console() -> Console:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_PIPE
    return console
