"""Staging one huge file a part at a time, since all its text at once would spill to disk."""

import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.discovery import find_files
from monitor.sources.growth import Mark
from monitor.sources.intake import CHOICES, stage
from monitor.sources.parts import HugeFile, Part
from monitor.sources.receipts import plain_errors
from monitor.sources.table import Database
from monitor.sources.text import Content
from monitor.staging import Delivery, Reading


class Indivisible(Exception):  # noqa: N818 - not an error: the file is read again, whole
    """The parts would not give what the whole file gives, be that its rows or its error."""


def huge_file(settings: Settings, reading: Reading) -> HugeFile | None:
    """The log, where it is one finished file that is worth cutting up."""
    source, *others = settings.sources or [None]
    if reading.live or others or not isinstance(source, Path):
        return None
    with plain_errors(str(source)):
        paths = find_files(source, settings)
        if len(paths) != 1:
            return None
        [path] = paths
        content = Content(path, path.stat().st_size, partial(reading.progress, str(path)))
        return HugeFile.recognise(content, settings)


def stage_instalments(
    connect: Callable[[], Database],
    settings: Settings,
    huge: HugeFile,
    store: Callable[[Database, Delivery], object],
) -> None:
    """Calls `store` with each part, as rows that were appended to the file.

    Each is staged on a connection of its own, while the one before it is being stored.
    """
    with tempfile.TemporaryDirectory(prefix="monitor-") as scratch, ThreadPoolExecutor(1) as ahead:
        instalments = _instalments(connect, settings, huge, Path(scratch))
        upcoming = ahead.submit(next, instalments, None)
        while instalment := upcoming.result():
            upcoming = ahead.submit(next, instalments, None)
            database, delivery = instalment
            with database:
                store(database, delivery)


def _instalments(
    connect: Callable[[], Database], settings: Settings, huge: HugeFile, scratch: Path
) -> Iterator[tuple[Database, Delivery]]:
    name, first = str(huge.file.content.path), None
    try:
        with plain_errors(name):
            for part in huge.parts(scratch):
                database = connect()
                delivery = _stage_part(database, settings, part, first)
                first = first or delivery
                yield database, replace(first, source=name, extent="appended")
    except MonitorError:
        raise Indivisible from None


def _stage_part(
    database: Database, settings: Settings, part: Part, first: Delivery | None
) -> Delivery:
    precedent = Mark(layout=first.position["layout"] if first else None)
    reading = Reading(position=lambda source: precedent.to_position())
    intake = stage(database, settings.model_copy(update={"sources": (part.path,)}), reading)
    if intake.failures:
        raise Indivisible
    [delivery] = intake.deliveries
    layout = delivery.position["layout"]
    # Rows of a tool's export, of a page of tasks, or with lists of labels depend on one another.
    if not layout or layout["page"] or CHOICES in delivery.position:
        raise Indivisible
    if precedent.layout and layout != precedent.layout:
        raise Indivisible
    database.execute(f"UPDATE staged SET line = line + {part.lines_skipped} WHERE line NOT NULL")
    return delivery
