"""Potato's file for each rater, in versions 1 and 2, and its summaries of them all."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from monitor.sources.platforms.answers import (
    Answer,
    Files,
    Platform,
    Record,
    Settled,
    Ticks,
    declare,
    joined,
    labels,
    text,
)

_STATE = "instance_id_to_label_to_value"
_TIME_SPENT = re.compile(r"(\d+)d (\d+)h (\d+)m (\d+)s")

# A ticked option is stored under its own name. These inputs store what was entered instead.
_VALUE_INPUTS = ("select-one", "slider", "number", "selection", "scale_value")
_TEXT_INPUTS = ("text_box", "free_response", "justification")
_DRAWING = "_data"
_OF = "\x1f"  # between a scheme and one of its inputs, until `_settle` has read them all


def _answers(record: Record) -> Iterator[Answer]:
    for instance in _instances(record):
        item = text(instance.get("instance_id", instance.get("id")))
        if item and item.endswith(".html"):
            continue  # a consent or survey page
        schemes = instance.get("label_annotations", instance.get("labels"))
        spans = instance.get("span_annotations") or instance.get("spans")
        behaviour = instance.get("behavioral_data") or {}
        yield Answer(
            item=item,
            rater=text(record.get("user_id", record.get("user"))),
            ticks=dict(_inputs(schemes)),
            fields=(instance,),
            time=text(behaviour.get("session_start") or None),
            duration=_seconds(behaviour),
            regions=bool(spans) or any(_DRAWING in inputs for inputs in schemes.values()),
        )


def _instances(record: Record) -> Iterable[Record]:
    """Any record, as those of a rater's file in version 1."""
    if _STATE in record:
        return _from_state(record)
    return [record if _recognises(record) else _from_row(record)]


def is_potato_table(names: Sequence[str]) -> bool:
    if names[:3] == ["user", "instance_id", "displayed_text"]:
        return any(":::" in name for name in names)
    inputs = names[2:]
    return (
        names[:2] == ["instance_id", "user_id"] and bool(inputs) and all("." in n for n in inputs)
    )


def _from_row(row: Record) -> Record:
    """A column holds one input of one scheme."""
    mark = ":::" if "displayed_text" in row else "."
    schemes: dict[str, dict[str, object]] = defaultdict(dict)
    spans = False
    for column, value in row.items():
        scheme, _, name = column.partition(mark)
        if scheme == "span_annotation" or name == "_spans":
            spans |= value not in (None, "[]")
        elif name and not name.startswith("_room") and value is not None:
            schemes[scheme][name] = value
    return {**row, "id": row["instance_id"], "labels": schemes, "spans": spans}


def _from_state(state: Record) -> Iterator[Record]:
    spans = state.get("instance_id_to_span_to_value") or {}
    behaviour = state.get("instance_id_to_behavioral_data") or {}
    for item in {**state[_STATE], **spans}:
        schemes: dict[str, dict[str, object]] = defaultdict(dict)
        for label, value in state[_STATE].get(item, ()):
            schemes[label["schema"]][label["name"]] = value
        yield {
            "id": item,
            "labels": schemes,
            "spans": spans.get(item),
            "behavioral_data": behaviour.get(item),
        }


def _inputs(schemes: Record) -> Iterator[tuple[str, tuple[str, ...]]]:
    for scheme, inputs in schemes.items():
        for name, value in inputs.items():
            is_unticked = text(value) in (None, "false") and value != name
            if is_unticked or name in (*_TEXT_INPUTS, _DRAWING):
                continue
            if name in _VALUE_INPUTS:
                yield text(scheme) or "", labels(value)
            else:
                is_tick = text(value) in ("true", "on")
                yield f"{text(scheme) or ''}{_OF}{text(name)}", labels(name if is_tick else value)


def _settle(files: Files) -> Settled:
    """An option always stores one value, its name or hot key. A row of a rating grid varies."""
    values: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for answer in joined(files):
        for name, value in (answer.ticks or {}).items():
            values[name].add(value)
    grids = {name.partition(_OF)[0] for name in values if _OF in name and len(values[name]) > 1}

    def regrouped(inputs: Ticks) -> Ticks:
        ticks: dict[str, tuple[str, ...]] = {}
        for name, value in inputs.items():
            scheme, _, option = name.partition(_OF)
            if option and scheme not in grids:
                ticks[scheme] = (*ticks.get(scheme, ()), option)
            else:
                ticks[name.replace(_OF, ": ")] = value
        return ticks

    settled = [[each._replace(ticks=regrouped(each.ticks or {})) for each in f] for f in files]
    return Settled(settled, tuple(sorted(grids)))


def _seconds(behaviour: Record) -> str | None:
    if spent := _TIME_SPENT.search(behaviour.get("time_string") or ""):
        days, hours, minutes, seconds = map(int, spent.groups())
        return str(((days * 24 + hours) * 60 + minutes) * 60 + seconds)
    milliseconds = text(behaviour.get("total_time_ms") or None)
    return milliseconds and str(float(milliseconds) / 1000)


def _recognises(record: Record) -> bool:
    exported = record.keys() >= {"instance_id", "user_id", "labels", "spans"}
    return exported or "label_annotations" in record or _STATE in record


POTATO = Platform(
    declare(
        "Potato",
        rater="user_id",
        item="id",
        time="session_start",
        duration="time spent",
        duration_unit="s",
    ),
    _recognises,
    _answers,
    rater_in="folder",
    settle=_settle,
)
