"""Potato's `annotated_instances.jsonl` (version 1), `user_state.json` and `annotations.jsonl`."""

import re
from collections import defaultdict
from collections.abc import Iterator

from monitor.sources.platforms.answers import Answer, Platform, Record, Ticks, declare, labels, text

_STATE = "instance_id_to_label_to_value"
_TIME_SPENT = re.compile(r"(\d+)d (\d+)h (\d+)m (\d+)s")

# A ticked option is stored under its own name. These inputs store what was entered instead.
_VALUE_INPUTS = ("select-one", "slider")
_TEXT_INPUTS = ("text_box", "free_response")


def _answers(record: Record) -> Iterator[Answer]:
    for instance in _instances(record) if _STATE in record else [record]:
        item = text(instance.get("instance_id", instance.get("id")))
        if item and item.endswith(".html"):
            continue  # a consent or survey page
        spans = instance.get("span_annotations") or instance.get("spans")
        yield Answer(
            item=item,
            rater=text(record.get("user_id")),
            ticks=_ticks(instance.get("label_annotations", instance.get("labels"))),
            fields=(instance,),
            duration=_seconds(instance.get("behavioral_data") or {}),
            regions=bool(spans),
        )


def _instances(state: Record) -> Iterator[Record]:
    """A version 2 state, as the records of version 1."""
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


def _ticks(schemes: Record) -> Ticks:
    ticks: dict[str, tuple[str, ...]] = {}
    for scheme, inputs in schemes.items():
        chosen = [
            value if name in _VALUE_INPUTS or scheme == "slider" else name
            for name, value in inputs.items()
            if name not in _TEXT_INPUTS and value not in (False, None, "", "false")
        ]
        if chosen:
            ticks[text(scheme) or ""] = labels(chosen)
    return ticks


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
    declare("Potato", rater="user_id", item="id", duration="time spent", duration_unit="s"),
    _recognises,
    _answers,
    rater_in="folder",
)
