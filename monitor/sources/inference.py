"""A table's names and first rows -> its layout."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median
from typing import Any

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.sources.choices import refuse_spans
from monitor.sources.formats import Format, recognise_format
from monitor.sources.layout import PATH_RATERS, Answer, Layout, Measure
from monitor.sources.names import named_as, unit_in, word_of
from monitor.sources.roles import Roles
from monitor.sources.table import Table
from monitor.wording import listed

# A typical length above this, with no unit named, is in milliseconds.
LONGEST_TYPICAL_SECONDS = 500

_PLAIN = Format(name="")
_FLAG_WORDS = {"true", "false", "0", "1", "yes", "no"}
_NUMBER = re.compile(r"\d+(\.\d+)?")
_CLOCK = re.compile(r"\d\d?:\d\d[\d:.]*( ?[ap]m)?", re.IGNORECASE)
_GROUPED_BY_POINTS = re.compile(r"\d{1,3}(\.\d{3})*(,\d+)?")


def infer_layout(
    table: Table,
    settings: Settings,
    *,
    declared: Format | None = None,
    remembered: Mapping[str, Any] | None = None,
) -> Layout:
    """`remembered` is an earlier `Layout.to_position()`, which later rows cannot overrule."""
    for name in remembered_columns(remembered):
        if not table.find(name):
            raise MonitorError(
                f"{table.name} no longer has the column {name!r}, which its stored ratings came "
                "from. Restore it, or save the new layout under another file name."
            )
    roles = Roles(table, settings, declared or recognise_format(table) or _PLAIN)
    if settings.wide:
        layout = _wide(roles, settings.wide, remembered)
    elif remembered:
        layout = _recalled(roles, remembered)
    else:
        layout = _long(roles)
    layout = _with_details(roles, layout, remembered or {})
    if layout.rater and not remembered:
        measures = [each.column for each in (layout.duration, layout.clip_length) if each]
        used = [*layout.time, *measures, *(answer.column for answer in layout.answers)]
        key = [*layout.item, *filter(None, [layout.question])]
        roles.refuse_partial_key(layout.rater, key, used)
    for answer in layout.answers[:10]:
        refuse_spans(table.values(answer.column), table.name)
    return layout


def _long(roles: Roles) -> Layout:
    rater = roles.rater()
    item = roles.item(rater, taken=[rater])
    question = roles.question_column(item)
    label, only_question = roles.settings.label, None
    if question and label and not roles.table.matching([label]) and roles.format.question:
        # --label picks a question in a platform's CSV, so it does the same in its JSON.
        only_question = label
        roles = replace(roles, settings=roles.settings.model_copy(update={"label": None}))
    columns, left_out = roles.label_columns([rater, *item])
    note = f"Left out as free text: {listed(left_out)}. --label names the answers."
    return Layout(
        roles.format.name,
        rater,
        item,
        roles.answers(columns, _gold(roles, columns, question)),
        question=question,
        only_question=only_question,
        notes=(note,) if left_out else (),
    )


def _wide(roles: Roles, pattern: str, remembered: Mapping[str, Any] | None) -> Layout:
    columns = roles.rater_columns(pattern)
    gold = _gold(roles, columns[:1], None)
    item = tuple(remembered["item"]) if remembered else roles.item(None, [*columns, gold or ""])
    answers = [Answer(name, rater=name, gold=gold) for name in columns if name not in (gold, *item)]
    if not answers:
        raise MonitorError(f"--wide {pattern!r} matches no rater's column of {roles.table.name}.")
    question = remembered["question"] if remembered else roles.question_column(item)
    return Layout(None, None, item, tuple(answers), question=question)


def _recalled(roles: Roles, remembered: Mapping[str, Any]) -> Layout:
    answers = [Answer(*answer) for answer in remembered["answers"]]
    if len(answers) == 1 and not answers[0].gold:
        [gilded] = roles.answers(
            columns := [answers[0].column], _gold(roles, columns, remembered["question"])
        )
        answers = [answers[0]._replace(gold=gilded.gold)]
    return Layout(
        roles.format.name,
        remembered["rater"],
        tuple(remembered["item"]),
        tuple(answer._replace(gold=roles.declared(answer.gold)) for answer in answers),
        question=remembered["question"],
        only_question=remembered["only_question"],
    )


def remembered_columns(remembered: Mapping[str, Any] | None) -> list[str]:
    """The columns without which a source's rows would mean something else."""
    if not remembered:
        return []
    labels = [column for column, *_ in remembered["answers"]] if remembered["rater"] else []
    names = [remembered["rater"], *remembered["item"], *labels, remembered["question"]]
    return [name for name in (*names, *remembered["time"]) if name and name not in PATH_RATERS]


def _gold(roles: Roles, labels: Sequence[str], question: str | None) -> str | None:
    if named := roles.settings.gold:
        return named if "*" in named else roles.table[named].name
    if roles.format.gold or len(labels) > 1 or (question and roles.format.name):
        return roles.format.gold
    found = roles.by_name("gold")
    if not found or not roles.table.find(labels[0]):
        return None
    # A column called gold may only mark the rows that have a known answer.
    golds, given = (
        {v.lower() for v in roles.table.values(name) if v} for name in (found, labels[0])
    )
    return None if golds and golds <= _FLAG_WORDS and given and not golds & given else found


def _with_details(roles: Roles, layout: Layout, remembered: Mapping[str, Any]) -> Layout:
    """Add what a log may lack. A column that it gains later is taken up then."""
    settings, known, table = roles.settings, roles.format, roles.table

    def choose(role: str, flag: str | None, declared: str | None, guess: bool = True) -> str | None:
        if flag:
            return table[flag].name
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
    if named:
        return tuple(
            table[name].name for name in ([named] if table.find(named) else named.split(","))
        )
    if roles.format.name:
        return tuple(filter(None, [roles.declared(roles.format.time)]))
    candidates = [name for name in named_as("time", table.names) if name != roles.settings.duration]
    for name in candidates:
        values = list(filter(None, table.values(name)))
        if values and all(map(_CLOCK.fullmatch, values)):
            if date := roles.declared("date"):
                return (date, name)
        elif not (word_of(name) in ("time", "timems") and _are_lengths(values)):
            return (name,)
    return ()


def _are_lengths(values: Sequence[str]) -> bool:
    """Whether these are numbers too small for epoch times, and not a spreadsheet's dates."""
    numbers = [float(value) for value in values if _NUMBER.fullmatch(value)]
    return (
        bool(numbers) and max(numbers) < 1e8 and not 36_526 < min(numbers) <= max(numbers) < 73_051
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
