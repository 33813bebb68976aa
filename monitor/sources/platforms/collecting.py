"""Records -> answers, with everything dropped that no row will need."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from monitor.config import Settings
from monitor.sources.platforms.answers import MALFORMED, Answer, Platform, Record
from monitor.sources.platforms.fields import pick, wanted_fields
from monitor.sources.platforms.items import input_name


@dataclass(frozen=True)
class Collected:
    answers: list[Answer] = field(default_factory=list)
    malformed: list[int] = field(default_factory=list)  # line numbers
    sample: dict[str, Any] = field(default_factory=dict)  # one whole record


def collect(
    platform: Platform, records: Iterable[tuple[int, Any]], settings: Settings
) -> Collected:
    wanted = wanted_fields(settings)
    collected = Collected()
    for line, record in records:
        try:
            collected.answers.extend(_slim(platform, record, line, wanted))
        except MALFORMED:
            collected.malformed.append(line)
        else:
            if not collected.sample:
                collected.sample.update(record)
    return collected


def _slim(platform: Platform, record: Record, line: int, wanted: tuple[str, ...]) -> list[Answer]:
    answers = list(platform.answers(record))
    name = input_name(answers[0].inputs) if answers else None  # a record shows one input
    return [
        answer._replace(
            line=line, inputs=None, input_name=name, fields=(pick(wanted, answer.fields),)
        )
        for answer in answers
    ]
