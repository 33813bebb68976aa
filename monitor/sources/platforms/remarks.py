"""What a person is told of how an export was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from monitor.config import Settings
from monitor.sources.layout import Layout
from monitor.sources.platforms.answers import Answer
from monitor.sources.platforms.fields import STAR
from monitor.sources.platforms.questions import Questions


def described(layout: Layout, monitored: Sequence[str]) -> tuple[str, ...]:
    """What was read from where, naming the export's questions and not the columns made here."""
    [made] = layout.answers
    answers = tuple(made._replace(column=name) for name in monitored if name)
    return replace(layout, answers=answers, question=None).inferred


def remarks(
    answers: Sequence[Answer], questions: Questions, settings: Settings, *, by_input: bool
) -> Iterator[str]:
    yield from sorted({answer.caveat for answer in answers if answer.caveat})
    if by_input:
        yield "Tasks are numbered differently for each rater, so are matched by their inputs."
    if not (settings.question or settings.label):
        yield from questions.notes
    if any(answer.editor for answer in answers):
        yield "An answer that someone else has edited does not count as its first rater's."
    if not settings.gold and any(answer.gold for answer in answers):
        yield f"Some annotations are starred. --gold {STAR} takes them as the right answers."
