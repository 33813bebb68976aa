"""Arguments and printing. Commands import what they need when they run, so `--help` is quick."""

import sys
from typing import NoReturn

import typer

from monitor.cli import audit, look, loop, operate, pages, start
from monitor.errors import MonitorError

app = typer.Typer(
    help="Hear early, and rarely in vain, that a rater has parted from the others.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (start, look, operate, pages, loop, audit):
    app.add_typer(commands.app)


def main() -> None:
    try:
        app(prog_name="monitor")
    except MonitorError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(2)
