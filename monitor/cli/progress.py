"""A progress bar for long loads."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None]]:
    """Shown on a terminal only, and gone when the load is done."""
    if not sys.stderr.isatty():
        yield lambda source, share_done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1)
        yield lambda source, share_done: bar.update(
            task, description=f"Reading {Path(source).name!r}", completed=share_done
        )
