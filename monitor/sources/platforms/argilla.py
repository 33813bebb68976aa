"""Argilla 2's records: nested from `to_json`, or flattened from `to_list` and `to_datasets`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from monitor.sources.platforms.answers import Answer, Platform, Record, declare, labels, text

_USERS = ".responses.users"


def _answers(record: Record) -> Iterator[Answer]:
    by_user: dict[str | None, dict[str, Any]] = defaultdict(dict)
    discarded = set()
    for question, user, value, status in _responses(record):
        if status != "draft":
            by_user[text(user)][text(question) or ""] = value
        if status == "discarded":
            discarded.add(text(user))
    shown = record.get("fields") or {}
    for user, values in by_user.items():
        chosen = {name: value for name, value in values.items() if not _is_spans(value)}
        yield Answer(
            item=text(record.get("id") or record.get("_server_id")),
            rater=user,
            ticks=None if user in discarded else {name: labels(chosen[name]) for name in chosen},
            fields=(record, shown, record.get("metadata") or {}),
            inputs=shown,
            multiple=tuple(
                name for name, value in chosen.items() if value and isinstance(value, list)
            ),
            regions=len(chosen) < len(values),
        )


def _responses(record: Record) -> Iterator[tuple[str, Any, Any, Any]]:
    """Question, user, value and status. The nested form leaves the status out."""
    for question, responses in (record.get("responses") or {}).items():
        for each in responses or ():
            yield question, each["user_id"], each.get("value"), each.get("status")
    for key, users in record.items():
        if key.endswith(_USERS) and users:
            question = key.removesuffix(_USERS)
            statuses = record.get(f"{question}.responses.status") or [None] * len(users)
            for response in zip(users, record[f"{question}.responses"], statuses, strict=True):
                yield question, *response


def _is_spans(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(each, dict) for each in value)


def _recognises(record: Record) -> bool:
    nested = isinstance(record.get("fields"), dict) and isinstance(record.get("responses"), dict)
    return nested or any(key.endswith(_USERS) for key in record)


ARGILLA = Platform(declare("Argilla", rater="user_id", item="id"), _recognises, _answers)
