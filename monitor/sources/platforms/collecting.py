"""Records -> answers, with everything dropped that no row will need."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from monitor.config import Settings
from monitor.sources.platforms.answers import MALFORMED, Answer, Platform, Record, Ticks
from monitor.sources.platforms.fields import mapped, pick, wanted_fields
from monitor.sources.platforms.items import input_name

_NO_FIELDS: tuple[Record] = ({},)

_Pair = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Collected:
    answers: list[Answer] = field(default_factory=list)
    malformed: list[int] = field(default_factory=list)  # line numbers
    sample: dict[str, Any] = field(default_factory=dict)  # one whole record


def collect(
    platform: Platform, records: Iterable[tuple[int, Any]], settings: Settings
) -> Collected:
    slim = _Slimmer(settings)
    collected = Collected()
    for line, record in records:
        try:
            collected.answers.extend(slim(list(platform.answers(record)), line))
        except MALFORMED:
            collected.malformed.append(line)
        else:
            if not collected.sample:
                collected.sample.update(record)
    return collected


class _Slimmer:
    """Most answers repeat an earlier one's labels, and then share its objects."""

    def __init__(self, settings: Settings) -> None:
        self._wanted = wanted_fields(settings)
        self._not_questions = {*mapped(settings)} - {settings.question, settings.label}
        self._pairs: dict[_Pair, _Pair] = {}
        self._ticks: dict[tuple[_Pair, ...], Ticks] = {}

    def __call__(self, answers: list[Answer], line: int) -> list[Answer]:
        name = input_name(answers[0].inputs) if answers else None  # a record shows one input
        return [
            answer._replace(
                ticks=answer.ticks and self._shared(answer.ticks),
                fields=self._fields(answer.fields),
                inputs=None,
                line=line,
                input_name=name,
            )
            for answer in answers
        ]

    def _shared(self, ticks: Ticks) -> Ticks:
        pairs = tuple(
            self._pairs.setdefault(pair, pair)
            for pair in ticks.items()
            if pair[0] not in self._not_questions
        )
        return self._ticks.setdefault(pairs, dict(pairs))

    def _fields(self, places: tuple[Record, ...]) -> tuple[Record]:
        return (picked,) if (picked := pick(self._wanted, places)) else _NO_FIELDS
