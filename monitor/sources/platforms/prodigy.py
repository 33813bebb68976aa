"""Prodigy's `db-out`: choice tasks, and binary tasks that accept or reject one label."""

from collections.abc import Iterator

from monitor.sources.platforms.answers import Answer, Platform, Record, declare, labels, text

_REGION_VIEWS = ("ner", "spans", "pos", "dep", "relations", "image_manual", "audio_manual")


def _answers(record: Record) -> Iterator[Answer]:
    button = record["answer"]
    question = text(record.get("label")) or ""
    is_choice = "options" in record or "accept" in record
    regions = _marks_regions(record)
    if is_choice:
        # Here the button only says whether the rater stands by the ticks.
        ticks = {question: labels(record.get("accept"))} if button == "accept" else None
    elif regions:
        ticks = {}
    else:
        ticks = {question: (button,)} if button in ("accept", "reject") else None
    several = is_choice and (record.get("config") or {}).get("choice_style") == "multiple"
    yield Answer(
        # The task hash also covers the options and suggestions, which can differ between raters.
        item=text(record["_input_hash"]),
        rater=text(record.get("_annotator_id") or record.get("_session_id")),
        ticks=ticks,
        fields=(record, record.get("meta") or {}),
        project=question,
        time=text(record.get("_timestamp")),
        multiple=(question,) if several else (),
        editor="a reviewer" if record.get("_view_id") == "review" else None,
        regions=regions,
    )


def _marks_regions(record: Record) -> bool:
    """Spans beside a label only highlight what the question is about."""
    if (record.get("_view_id") or "").startswith(_REGION_VIEWS):
        return True
    return "label" not in record and any(
        key in record for key in ("spans", "audio_spans", "tokens")
    )


PRODIGY = Platform(
    declare("Prodigy", rater="_annotator_id", item="_input_hash", time="_timestamp"),
    lambda record: "_input_hash" in record and "answer" in record,
    _answers,
    marks="choices",
)
