"""Label Studio's JSON-MIN: a record per annotation, with inputs and answers side by side."""

from collections.abc import Iterator

from monitor.sources.platforms.answers import Answer, Platform, Record, declare, labels, text
from monitor.sources.platforms.label_studio import is_region, read_value, shown, user

_BOOKKEEPING = frozenset(
    {"id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"}
)


def _answers(record: Record) -> Iterator[Answer]:
    if record["annotation_id"] in (None, ""):
        return  # a task that nobody has annotated
    # The task's data comes first, then its id, then the answers.
    names = list(record)
    boundary = names.index("id")
    ticks: dict[str, tuple[str, ...]] = {}
    regions = False
    for name in names[boundary:]:
        if name in _BOOKKEEPING:
            continue
        value = record[name]
        control = value[0] if isinstance(value, list) and value else value
        if not isinstance(control, dict):
            ticks[text(name) or ""] = labels(value)
        elif is_region(control):
            regions = True
        elif (chosen := read_value(control)) is not None:
            ticks[text(name) or ""] = chosen
    inputs = {name: record[name] for name in names[:boundary] if name not in _BOOKKEEPING}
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


LABEL_STUDIO_MIN = Platform(
    declare(
        "Label Studio JSON-MIN",
        rater="annotator",
        item="id",
        time="created_at",
        duration="lead_time",
        duration_unit="s",
    ),
    lambda record: record.keys() >= {"id", "annotator", "annotation_id", "lead_time"},
    _answers,
    marks="nothing",
)
