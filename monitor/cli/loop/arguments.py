"""What the loop's commands make of their arguments."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import Log
from monitor.errors import MonitorError

if TYPE_CHECKING:
    from monitor.calibration.history import History
    from monitor.campaign import Campaign

Force = Annotated[bool, typer.Option("--force", help="Replace the file, unless it is an input.")]


def share_flag(flag: str, typed: str) -> float:
    from monitor.config.values import parse_share

    try:
        return parse_share(typed)
    except ValueError as error:
        raise MonitorError(f"{flag}: {error}.") from None


@contextmanager
def open_campaign(log: Log) -> Iterator["Campaign"]:
    from monitor import pipeline

    with log.open() as database:
        yield pipeline.read_campaign(database, log.settings, judge=False, rejections=1)


def history_of(log: Log) -> "History":
    """A log that is named without a rules file is no part of the campaign in this folder."""
    from monitor.calibration.history import History, load_history

    is_campaign = log.rules_file or not log.sources
    return load_history(log.settings.database) if is_campaign else History()
