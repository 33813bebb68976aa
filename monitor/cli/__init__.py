"""Arguments and printing. Commands import what they need when they run, so `--help` is quick."""

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from monitor.cli import audit, look, loop, operate, pages, reload, start
from monitor.cli.lines import print_line
from monitor.errors import MonitorError, plainly
from monitor.version import __version__

app = typer.Typer(
    help="Hear early, and rarely in vain, that a rater has parted from the others.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (start, look, operate, reload, pages, loop, audit):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version")] = False) -> None:
    if version:
        print(f"annotation-monitor {__version__}")
        raise typer.Exit


def main() -> None:
    # Imports make many lasting objects, and searching them for cycles takes a tenth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads spin, and starve DuckDB's
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # under cron, it may be ASCII
    try:
        app(prog_name="monitor")
    except Exception as error:
        if os.environ.get("MONITOR_TRACEBACK") and not isinstance(error, MonitorError | OSError):
            raise
        print_line(plainly(error), err=True)
        sys.exit(2)
