"""Label Studio's JSON-MIN and CSV: a record per annotation, inputs and answers side by side."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from monitor.sources.platforms.answers import Answer, Platform, Record, labels, text
from monitor.sources.platforms.identifying import name_inputs
from monitor.sources.platforms.label_studio import LABEL_STUDIO, is_region, read_value, shown, user
from monitor.sources.table import MAX_COLUMNS, column_key

_MARKERS = ("id", "annotator", "annotation_id", "lead_time")
_STAMPS = ("created_at", "updated_at")
_BOOKKEEPING = (*_MARKERS, *_STAMPS, "agreement", "history")


def _from_json(record: Record) -> Iterator[Answer]:
    """The task's data comes first, then its id, then the answers."""
    names = list(record)
    inputs = {name: record[name] for name in names[: names.index("id")]}
    return _answers(record, inputs)


def _from_row(row: Record) -> Iterator[Answer]:
    """Columns are in alphabetical order, so nothing tells the task's data from the answers."""
    record = {_as_exported(name): _parsed(cell) for name, cell in row.items()}
    if record["annotation_id"] is not None and not _is_annotation(record):
        raise ValueError
    return _answers(record, {})


def _is_annotation(row: Record) -> bool:
    """Unlike a spreadsheet's row of totals, it has a task, a number and a time."""
    stamps = [row[name] for name in _STAMPS if name in row]
    is_numbered = str(row["annotation_id"])[0].isdigit()
    return row["id"] is not None and is_numbered and (any(stamps) or not stamps)


def _answers(record: Record, inputs: Record) -> Iterator[Answer]:
    if text(record["annotation_id"]) is None:
        return  # a task that nobody has annotated
    ticks: dict[str, tuple[str, ...]] = {}
    regions = False
    for name, value in shown(record).items():
        if name in inputs or name in _BOOKKEEPING or value is None:
            continue
        control = value[0] if isinstance(value, list) and value else value
        if not isinstance(control, dict | list):
            ticks[text(name) or ""] = labels(value)
        elif isinstance(control, dict) and is_region(control):
            regions = True
        elif isinstance(control, dict) and (chosen := read_value(control)) is not None:
            ticks[text(name) or ""] = chosen
    yield Answer(
        item=text(record["id"]),
        rater=user(record["annotator"]),
        ticks=ticks,
        fields=(record, {"data": record}),
        inputs=shown(inputs),
        id=text(record["annotation_id"]),
        time=text(record.get("created_at")),
        revised=text(record.get("updated_at")),
        duration=text(record.get("lead_time")),
        regions=regions,
    )


@lru_cache(maxsize=MAX_COLUMNS)
def _as_exported(column: str) -> str:
    """A header may have been retyped in a spreadsheet."""
    return next((name for name in _BOOKKEEPING if column_key(name) == column_key(column)), column)


def _parsed(cell: object) -> object:
    """Anything but a lone choice stands in its cell as JSON."""
    if isinstance(cell, str) and cell.startswith(("[{", '["', '{"')):
        with suppress(ValueError):
            return json.loads(cell)
    return cell


LABEL_STUDIO_MIN = Platform(
    replace(LABEL_STUDIO.format, name="Label Studio JSON-MIN", rater="annotator"),
    lambda record: record.keys() >= {*_MARKERS},
    _from_json,
    marks="most inputs",  # not those after an `id` of the task's own
    settle=name_inputs,
)

LABEL_STUDIO_CSV = Platform(
    replace(LABEL_STUDIO_MIN.format, name="Label Studio CSV"),
    lambda row: {*map(_as_exported, row)} >= {*_MARKERS},
    _from_row,
    marks="nothing",
    settle=name_inputs,
)
