"""Staging one huge file a part at a time, since all its text at once would spill to disk."""

import tempfile
from collections.abc import Callable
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
    database: Database, settings: Settings, huge: HugeFile, store: Callable[[Delivery], object]
) -> None:
    """Calls `store` once each part is staged. After an error, stage the file whole: that may
    succeed, and otherwise names the right file and line."""
    name = str(huge.file.content.path)
    with (
        plain_errors(name),
        tempfile.TemporaryDirectory(prefix="monitor-") as scratch,
        ThreadPoolExecutor(1) as copier,
    ):
        parts, precedent = huge.parts(Path(scratch)), Mark()
        upcoming = copier.submit(next, parts, None)
        while part := upcoming.result():
            upcoming = copier.submit(next, parts, None)
            delivery = _stage_part(database, settings, part, precedent)
            precedent = Mark(layout=delivery.position["layout"])
            store(replace(delivery, source=name, extent="appended"))


def _stage_part(database: Database, settings: Settings, part: Part, precedent: Mark) -> Delivery:
    reading = Reading(position=lambda source: precedent.to_position())
    intake = stage(database, settings.model_copy(update={"sources": (part.path,)}), reading)
    if intake.failures:
        raise MonitorError(intake.failures[0].reason)
    [delivery] = intake.deliveries
    layout = delivery.position["layout"]
    if not layout or layout["page"] or CHOICES in delivery.position:
        raise MonitorError("A tool's export, pages of tasks and lists of labels are read whole.")
    database.execute(f"UPDATE staged SET line = line + {part.lines_skipped} WHERE line NOT NULL")
    return delivery
