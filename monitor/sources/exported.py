"""Staging the nested exports of labelling tools. One tool's files are always read together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources import records
from monitor.sources.growth import Visit
from monitor.sources.opening import plain_errors
from monitor.sources.platforms import PLATFORMS, Export, Sheet, read_exports, recognise
from monitor.sources.receipts import Receipts
from monitor.sources.rows import stage_rows
from monitor.staging import Delivery


def stage_exports(receipts: Receipts, settings: Settings, visits: Sequence[Visit]) -> list[Visit]:
    """Returns the files that no platform wrote."""
    by_platform: dict[str | None, list[Visit]] = defaultdict(list)
    for visit in visits:
        with receipts.attempt(visit.name), plain_errors(visit.name):
            by_platform[_platform_of(visit)].append(visit)
    for name, files in by_platform.items():
        if name and any(visit.change != "none" for visit in files):
            _stage_platform(receipts, settings, name, files)
    return by_platform[None]


def _platform_of(visit: Visit) -> str | None:
    if visit.change != "rewritten" and (visit.before.platform or visit.before.layout):
        return visit.before.platform
    if not records.is_json(visit.content):
        return None
    platform = recognise(records.first_records(visit.content))
    return platform and platform.name


def _stage_platform(
    receipts: Receipts, settings: Settings, platform: str, visits: Sequence[Visit]
) -> None:
    at_fault: list[Visit] = []
    exports = [Export(visit.content.path, _records(visit, at_fault)) for visit in visits]
    try:
        sheets = read_exports(PLATFORMS[platform], exports, settings)
    except MonitorError as error:
        culprit = (at_fault or visits)[0]
        reason = str(error)
        receipts.fail(culprit.name, reason if at_fault else _naming(culprit, reason))
        # How a tool numbers its raters depends on all its files, so a known one is waited for.
        others = [visit for visit in visits if visit is not culprit]
        if at_fault and others and not culprit.before.platform:
            _stage_platform(receipts, settings, platform, others)
        return
    for visit, sheet in zip(visits, sheets, strict=True):
        with receipts.attempt(visit.name), plain_errors(visit.name):
            _stage_sheet(receipts, platform, visit, sheet)


def _records(visit: Visit, at_fault: list[Visit]) -> Iterator[tuple[int, Any]]:
    try:
        with plain_errors(visit.name):
            found = records.every_record(visit.content)
            yield from found if visit.is_finished else _without_cut_end(found, visit)
    except MonitorError:
        at_fault.append(visit)
        raise


def _without_cut_end(found: records.Records, visit: Visit) -> Iterator[tuple[int, Any]]:
    return (each for each in found if each[1] is not None or each[0] <= visit.now.lines)


def _stage_sheet(receipts: Receipts, platform: str, visit: Visit, sheet: Sheet) -> None:
    reads_differently = visit.before.convention not in (None, sheet.convention)
    layout = stage_rows(
        receipts.database,
        sheet.settings,
        sheet.rows,
        source=receipts.next_index,
        name=visit.name,
        declared=sheet.format,
        path=visit.content.path,
    )
    is_open = not visit.is_finished and not visit.content.is_ended
    mark = replace(visit.now, platform=platform, convention=sheet.convention, waiting=is_open)
    extent = "anew" if reads_differently else "whole"
    inferred = (*layout.inferred, *sheet.notes)
    receipts.deliver(Delivery(visit.name, extent, mark.to_position(), layout.item, inferred))


def _naming(visit: Visit, reason: str) -> str:
    return reason if visit.content.path.name in reason else f"{visit.name}: {reason}"
