"""Label Studio's tasks, as its JSON export and its API give them."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from monitor.sources.platforms.answers import Answer, Platform, Record, Ticks, declare, labels, text

_CHOSEN = ("choices", "taxonomy", "rating", "number", "selected")
_REGION_KEYS = frozenset({"start", "x", "points", "rle", "ranges", "sequence", "vertices"})

# An uploaded file is stored under its project's number and a random prefix.
_UPLOAD = re.compile(r"^/data/upload/\d+/[0-9a-f]{8}-")

# A new annotation's two stamps are microseconds apart. A second request takes longer than this.
_ONE_SAVE = timedelta(milliseconds=20)


def read_task(task: Record) -> Iterator[Answer]:
    """Drafts and predictions stand under other keys, so are never read."""
    annotations = task["annotations"]
    read = [read_result(annotation) for annotation in annotations]
    # An import stars every annotation, so only a lone star singles one out.
    starred = [index for index, each in enumerate(annotations) if each.get("ground_truth")]
    truth = starred[0] if len(starred) == 1 else None
    inputs = shown(task["data"])
    for index, (annotation, (ticks, regions)) in enumerate(zip(annotations, read, strict=True)):
        yield Answer(
            item=text(task.get("id")),
            rater=user(annotation.get("completed_by")),
            ticks=ticks,
            fields=(
                {"id": task.get("id"), "annotations": annotation},
                task["data"],
                annotation,
                task,
            ),
            inputs=inputs,
            project=text(task.get("project")),
            id=text(annotation.get("id")),
            time=text(annotation.get("created_at")),
            revised=text(annotation.get("updated_at")),
            duration=text(annotation.get("lead_time")),
            gold=None if truth in (None, index) else read[starred[0]][0],
            editor=_editor(annotation),
            regions=regions,
        )


def read_result(annotation: Record) -> tuple[Ticks | None, bool]:
    """The choices about the whole item, and whether any region is marked."""
    if annotation.get("was_cancelled"):
        return None, False
    ticks: dict[str, tuple[str, ...]] = {}
    regions = False
    for entry in annotation.get("result") or ():
        value = entry.get("value") or {}
        if is_region(value):
            regions = True
        elif (chosen := read_value(value)) is not None:
            # A control can be repeated for each of a task's images.
            ticks[" ".join(labels([entry["from_name"], entry.get("item_index")]))] = chosen
    return ticks, regions


def read_value(value: Record) -> tuple[str, ...] | None:
    """The labels that one control holds. None for text, dates and rankings."""
    key = next((key for key in _CHOSEN if key in value), None)
    if key is None:
        return None
    chosen = value[key] if isinstance(value[key], list) else [value[key]]
    return labels([" > ".join(each) if isinstance(each, list) else each for each in chosen])


def is_region(value: Record) -> bool:
    return not _REGION_KEYS.isdisjoint(value)


def shown(data: Record) -> Record:
    """A task's data as it would be in any project."""
    return {
        name: _UPLOAD.sub("", value) if isinstance(value, str) else value
        for name, value in data.items()
    }


def user(who: object) -> str | None:
    return text(who.get("email") or who.get("id") if isinstance(who, dict) else who)


def _editor(annotation: Record) -> str | None:
    author, last = (annotation.get(key) for key in ("completed_by", "updated_by"))
    if last is None or _user_id(last) == _user_id(author) or _saved_once(annotation):
        return None
    return user(last)


def _user_id(who: object) -> str | None:
    return text(who.get("id") if isinstance(who, dict) else who)


def _saved_once(annotation: Record) -> bool:
    """A script that posts on a rater's behalf stands in `updated_by` too, but edited nothing."""
    if annotation.get("last_action") in ("updated", "fixed_and_accepted"):
        return False
    created, updated = annotation.get("created_at"), annotation.get("updated_at")
    if not (created and updated):
        return False
    return datetime.fromisoformat(updated) - datetime.fromisoformat(created) < _ONE_SAVE


def _recognises(record: Record) -> bool:
    annotations = record.get("annotations")
    return (
        isinstance(record.get("data"), dict)
        and isinstance(annotations, list)
        and all(isinstance(each, dict) and "result" in each for each in annotations)
    )


LABEL_STUDIO = Platform(
    declare(
        "Label Studio",
        rater="completed_by",
        item="id",
        time="created_at",
        duration="lead_time",
        duration_unit="s",
    ),
    _recognises,
    read_task,
    marks="choices",
)
