"""Every source of a campaign -> `staged`, and a note on each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources import live
from monitor.sources.choices import Choices, expand_choices, merged
from monitor.sources.discovery import find_files
from monitor.sources.growth import Visit
from monitor.sources.receipts import NOT_A_ROW, Receipts
from monitor.sources.table import Database
from monitor.staging import CREATE_STAGED, Delivery, Failure, Intake, Position, Reading

if TYPE_CHECKING:
    from pandas import DataFrame

CHOICES = "multi-label choices"


def stage(
    database: Database, settings: Settings, reading: Reading, *, frame: "DataFrame | None" = None
) -> Intake:
    """Stage what is new in the settings' sources, or else the frame. Call outside a transaction."""
    known: dict[str, Choices] = {}

    def position(source: str) -> Position | None:
        stored = dict(reading.position(source) or {})
        if stored:
            known[source] = stored.pop(CHOICES, {})
        return stored or None

    receipts = _collect(database, settings, replace(reading, position=position), frame)
    if not receipts.deliveries:
        return Intake((), tuple(receipts.failures))
    choices = expand_choices(database, merged(*known.values()))
    # A label that is first ticked now was left unticked in every answer that is already stored.
    if stale := {source for source, then in known.items() if then != choices}:
        afresh = replace(reading, position=lambda name: None if name in stale else position(name))
        receipts = _collect(database, settings, afresh, frame)
        choices = expand_choices(database, choices)
    deliveries = [
        _with_choices(each, choices, before=known.get(each.source, choices))
        for each in receipts.deliveries
    ]
    return Intake(tuple(deliveries), tuple(receipts.failures))


def _with_choices(delivery: Delivery, choices: Choices, before: Choices) -> Delivery:
    if not choices:
        return delivery
    reads_differently = delivery.extent == "whole" and before.keys() != choices.keys()
    return replace(
        delivery,
        position={**delivery.position, CHOICES: choices},
        extent="anew" if reads_differently else delivery.extent,
    )


def _collect(
    database: Database, settings: Settings, reading: Reading, frame: "DataFrame | None"
) -> Receipts:
    database.execute(CREATE_STAGED)
    receipts = Receipts(database)
    if frame is not None:
        from monitor.sources.frames import stage_frame

        stage_frame(receipts, settings, frame)
    else:
        _collect_files(receipts, settings, reading)
        _collect_live(receipts, settings, reading)
    database.execute(f"DELETE FROM staged WHERE problem = {NOT_A_ROW}")
    return receipts


def _collect_files(receipts: Receipts, settings: Settings, reading: Reading) -> None:
    visits = []
    for path in _paths(receipts, settings, reading):
        with receipts.attempt(str(path)):
            visits.append(Visit.to(path, reading))
    if any(visit.has_news for visit in visits):
        from monitor.sources.files import stage_files

        stage_files(receipts, settings, visits)
    delivered = {each.source for each in receipts.deliveries}
    for visit in visits:
        if visit.change == "touched" and visit.name not in delivered:
            receipts.note(visit.name, visit.now.to_position())


def _paths(receipts: Receipts, settings: Settings, reading: Reading) -> Sequence[Path]:
    """Each file once. A campaign that is running may be waiting for its first."""
    paths: list[Path] = []
    for source in [each for each in settings.sources if isinstance(each, Path)]:
        with receipts.attempt(str(source)):
            found = find_files(source, settings)
            if not found and not reading.live:
                raise MonitorError(f"There is no log in {source}.")
            paths += found
    return list(dict.fromkeys(paths))


def _collect_live(receipts: Receipts, settings: Settings, reading: Reading) -> None:
    for entry in [each for each in settings.sources if not isinstance(each, Path)]:
        database, source = receipts.database, receipts.next_index
        for outcome in live.pull(database, settings, entry, reading, source=source):
            if isinstance(outcome, Failure):
                receipts.fail(outcome.source, outcome.reason)
            else:
                receipts.deliver(outcome)
