"""Argilla 2's records: nested from `to_json`, or flattened from `to_list` and `to_datasets`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from monitor.sources.platforms.answers import Answer, Platform, Record, declare, labels, text

_USERS = ".responses.users"
_NO_STATUS = (
    "This export does not say which responses were submitted, so drafts count as ratings. "
    "`records.to_list(flatten=True)` tells them apart."
)


def _answers(record: Record) -> Iterator[Answer]:
    by_user: dict[str | None, dict[str, Any]] = defaultdict(dict)
    statuses: dict[str | None, set[str | None]] = defaultdict(set)
    for question, user, value, status in _responses(record):
        if status != "draft":
            by_user[text(user)][text(question) or ""] = value
        statuses[text(user)].add(text(status))
    shown = record.get("fields") or {}
    for user, values in by_user.items():
        chosen = {name: value for name, value in values.items() if not _is_spans(value)}
        ticks = {name: labels(value) for name, value in chosen.items()}
        yield Answer(
            item=text(record.get("id") or record.get("_server_id")),
            rater=user,
            ticks=None if "discarded" in statuses[user] else ticks,
            fields=(record, shown, record.get("metadata") or {}),
            inputs=shown,
            multiple=tuple(
                name for name, value in chosen.items() if value and isinstance(value, list)
            ),
            regions=len(chosen) < len(values),
            caveat=_NO_STATUS if None in statuses[user] else None,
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
