"""Answers -> flat text rows, a row per question, for the mapping that every source shares."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from monitor.config import Settings
from monitor.sources.formats import Format
from monitor.sources.platforms.answers import GOLD, LABEL, QUESTION, Answer, Platform, Ticks
from monitor.sources.platforms.items import INPUT
from monitor.sources.platforms.questions import Questions
from monitor.sources.platforms.raters import Renames
from monitor.sources.rows import Row, flatten


@dataclass(frozen=True)
class Plan:
    """How one source's answers are laid out."""

    platform: Platform
    questions: Questions
    monitored: Sequence[str]
    by_input: bool = False
    renames: Renames = field(default_factory=dict)

    @property
    def format(self) -> Format:
        declared = self.platform.format
        choices = {name: tuple(seen) for name, seen in self.questions.multiple.items()}
        return replace(declared, item=(INPUT,) if self.by_input else declared.item, choices=choices)

    def rows(
        self, answer: Answer, asked: Sequence[str], record: str | None = None
    ) -> Iterator[Row]:
        """`asked` holds the monitored questions that this answer's rater was shown."""
        shared = self._shared_cells(answer)
        problem = answer.editor and f"edited by {answer.editor}, so not the rater's own answer"
        for question in asked:
            if answer.ticks is None:
                label = None
            elif question in answer.ticks or question in self.questions.several or not answer.ticks:
                label = self._cell(question, answer.ticks)
            else:
                continue
            gold = None if answer.gold is None else self._cell(question, answer.gold)
            cells = {QUESTION: question or None, LABEL: label, GOLD: gold, **shared}
            yield Row(answer.line, cells, record, problem)

    def _cell(self, question: str, ticks: Ticks) -> str | None:
        chosen = ticks.get(question, ())
        if question in self.questions.several:
            return json.dumps(chosen)
        return chosen[0] if chosen else None

    def _shared_cells(self, answer: Answer) -> dict[str, str | None]:
        declared = self.platform.format
        own = {
            declared.rater: self.renames.get(answer.rater, answer.rater),
            declared.item[0]: answer.item,
            declared.time: answer.time,
            declared.duration: answer.duration,
            INPUT if self.by_input else None: answer.input_name,
        }
        return {name: value for name, value in own.items() if name} | flatten(answer.fields[0])


def asked_by_project(
    answers: Sequence[Answer], monitored: Sequence[str]
) -> dict[str | None, list[str]]:
    """An untouched checkbox leaves no trace, so a project's other answers show what was asked."""
    seen: dict[str | None, set[str]] = defaultdict(set)
    for answer in answers:
        seen[answer.project].update(answer.ticks or ())
    return {
        project: [name for name in monitored if name in names or not names]
        for project, names in seen.items()
    }


def without_question(settings: Settings) -> Settings:
    """Settings for rows whose question and label are chosen already."""
    return settings.model_copy(update={"question": None, "label": None})
