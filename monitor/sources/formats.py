"""Exports that are flat tables, each as the few column names that it is known by."""

from dataclasses import dataclass
from typing import Literal

from monitor.sources.table import Table


@dataclass(frozen=True)
class Format:
    """Where a kind of export keeps things. Flags override it, and absent columns are ignored."""

    name: str
    markers: tuple[str, ...] = ()  # names or globs; a table that has them all is of this format
    rater: str | None = None
    item: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()  # the item's key, in an export without `item`
    labels: tuple[str, ...] = ()  # several columns are several questions
    # Where answers have no names of their own: the other columns that cannot be answers.
    bookkeeping: tuple[str, ...] = ()
    question: str | None = None  # the column that names each row's question
    choice_separator: str | None = None  # between the labels of a multi-label answer
    gold: str | None = None  # a * stands for the question
    task_type: str | None = None
    anchor: str | None = None
    time: str | None = None
    started: str | None = None  # gives the duration, with `time`
    page: str | None = None  # answers with the same value here share their duration
    duration: str | None = None
    duration_unit: Literal["s", "ms"] | None = None
    clip_length: str | None = None


FLAT_FORMATS = (
    Format(
        "VoiceNet-Emo",
        markers=("file_name", "queried_emotion", "rating"),
        item=("file_name", "queried_emotion", "task_type"),
        labels=("rating",),
        time="created_at",
        duration="reaction_time_ms",
    ),
    Format(
        "VoiceNet-Ext",
        markers=("file_name", "dimension", "level", "polarity", "rating"),
        item=("dimension", "level", "polarity", "file_name"),
        labels=("rating",),
        task_type="polarity",
        time="created_at",
        duration="reaction_time_ms",
    ),
    Format(
        "doccano CSV",
        markers=("id", "text", "label", "Comments"),
        rater="@file",
        item=("id",),
        labels=("label",),
        choice_separator="#",
    ),
    Format(
        "MTurk",
        markers=("WorkerId", "Answer.*"),
        rater="WorkerId",
        item=("HITId",),
        inputs=("Input.*",),
        labels=("Answer.*",),
        choice_separator="|",
        time="SubmitTime",
        duration="WorkTimeInSeconds",
    ),
    Format(
        "Toloka",
        markers=("ASSIGNMENT:worker_id", "OUTPUT:*"),
        rater="ASSIGNMENT:worker_id",
        item=("ASSIGNMENT:task_id",),
        inputs=("INPUT:*",),
        labels=("OUTPUT:*",),
        gold="GOLDEN:*",
        time="ASSIGNMENT:submitted",
        started="ASSIGNMENT:started",
        page="ASSIGNMENT:assignment_id",
    ),
    Format(
        "CrowdFlower/Appen",
        markers=("_unit_id", "_worker_id"),
        rater="_worker_id",
        item=("_unit_id",),
        bookkeeping=("_*", "*_gold", "*_gold_reason", "orig_*"),
        choice_separator="\n",
        gold="*_gold",
        time="_created_at",
        started="_started_at",
    ),
)


def recognise_format(table: Table) -> Format | None:
    for each in FLAT_FORMATS:
        if all(table.matching([marker]) for marker in each.markers):
            return each
    return None
