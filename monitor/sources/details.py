"""The columns that a log may lack: times, durations, task types and anchors."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from monitor.sources.layout import NO_COLUMN, Layout, Measure
from monitor.sources.names import named_as, unit_in
from monitor.sources.roles import Roles

# A typical length above this, with no unit named, is in milliseconds.
LONGEST_TYPICAL_SECONDS = 500

# A spreadsheet's days in this century, 20260414, and epoch times.
_NUMBERS_OF_TIMES = ((36_526, 73_051), (19_700_101, 21_000_101), (1e8, 1e19))
_NUMBER = re.compile(r"\d+(\.\d+)?")
_CLOCK = re.compile(r"\d\d?:\d\d[\d:.]*( ?[ap]m)?", re.IGNORECASE)
_LIKE_A_DATE = re.compile(r"\d{4}|\d\W\w+\W+\d\d")
_GROUPED_BY_POINTS = re.compile(r"\d{1,3}(\.\d{3})*(,\d+)?")


def with_details(roles: Roles, layout: Layout, remembered: Mapping[str, Any]) -> Layout:
    """Add what a log may lack. A column that it gains later is taken up then."""
    settings, known, table = roles.settings, roles.format, roles.table

    def choose(role: str, flag: str | None, declared: str | None, guess: bool = True) -> str | None:
        if flag:
            return None if flag == NO_COLUMN else table[flag].name
        earlier = remembered.get(role)
        earlier = earlier[0] if isinstance(earlier, list | tuple) else earlier
        found = roles.declared(earlier) or roles.declared(declared)
        return found or (roles.by_name(role) if guess else None)

    # A platform's other columns are its users' data, whose `duration` is not the rater's.
    plain = not known.name
    time = tuple(remembered.get("time") or _time(roles))
    duration = choose("duration", settings.duration, known.duration, plain)
    clip_length = choose("clip_length", settings.clip_length, known.clip_length)
    started = choose("started", None, known.started, plain) if time and not duration else None
    return replace(
        layout,
        choice_separator=known.choice_separator,
        task_type=choose("task_type", settings.task_type, known.task_type),
        anchor=choose("anchor", settings.anchor_column, known.anchor),
        time=time,
        date_order=settings.date_order or remembered.get("date_order"),
        started=started,
        page=roles.declared(known.page) if started else None,
        duration=_measure(roles, duration, remembered.get("duration")),
        clip_length=_measure(roles, clip_length, remembered.get("clip_length")),
        kept=_kept(roles, layout),
    )


def _time(roles: Roles) -> tuple[str, ...]:
    table, named = roles.table, roles.settings.time
    if named == NO_COLUMN:
        return ()
    if named:
        return tuple(table[name].name for name in table.names_in(named))
    if roles.format.name:
        return tuple(filter(None, [roles.declared(roles.format.time)]))
    candidates = [name for name in named_as("time", table.names) if name != roles.settings.duration]
    for name in candidates:
        values = list(filter(None, table.values(name)))
        if values and all(map(_CLOCK.fullmatch, values)):
            if date := roles.declared("date"):
                return (date, name)
        elif not values or (any(map(_LIKE_A_DATE.search, values)) and not _are_lengths(values)):
            return (name,)
    return ()


def _are_lengths(values: Sequence[str]) -> bool:
    """Whether these are numbers too small for epoch times, and not dates written as numbers."""
    numbers = [float(value) for value in values if _NUMBER.fullmatch(value)]
    return bool(numbers) and not any(
        first <= median(numbers) < last for first, last in _NUMBERS_OF_TIMES
    )


def _measure(roles: Roles, column: str | None, remembered: Sequence[Any] | None) -> Measure | None:
    if column is None:
        return None
    if remembered and remembered[0] == column:
        return Measure(*remembered)
    values = list(filter(None, roles.table.values(column)))
    declared = roles.format.duration_unit if column == roles.format.duration else None
    unit = unit_in(column) or declared or roles.settings.duration_unit
    if unit is None:
        numbers = [float(match[0]) for value in values if (match := _NUMBER.match(value))]
        unit = "ms" if numbers and median(numbers) > LONGEST_TYPICAL_SECONDS else "s"
    grouped = any("." in value for value in values) and all(
        map(_GROUPED_BY_POINTS.fullmatch, values)
    )
    return Measure(column, unit, points_group_digits=grouped and unit == "ms")


def _kept(roles: Roles, layout: Layout) -> tuple[tuple[str, str], ...]:
    kept = {name: roles.table[name].name for name in roles.settings.kept_columns}
    # `monitor audit` breaks agreement down by this column without being asked.
    category = roles.declared("category")
    if category and category not in (layout.rater, *(answer.column for answer in layout.answers)):
        kept.setdefault("category", category)
    return tuple((name, column) for name, column in kept.items() if name not in layout.item)
