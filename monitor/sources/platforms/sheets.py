"""Answers -> flat text rows, a row per question, for the mapping that every source shares."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from monitor.config import Settings
from monitor.sources.formats import Format
from monitor.sources.platforms.answers import GOLD, LABEL, QUESTION, Answer, Platform, Ticks
from monitor.sources.platforms.fields import mapped, wants_stars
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
    stars_are_gold: bool = False
    renames: Renames = field(default_factory=dict)

    @property
    def format(self) -> Format:
        declared = self.platform.format
        return replace(declared, item=(INPUT,)) if self.by_input else declared

    def blank_row(self, settings: Settings) -> Row:
        """It counts for nothing, but gives a sheet its columns even where no answer fills them."""
        own = (self.format.rater or "", *self.format.item, QUESTION, LABEL)
        return Row(0, dict.fromkeys((*own, *mapped(settings), *settings.kept_columns)))

    def rows(
        self, answer: Answer, asked: Sequence[str], record: str | None = None
    ) -> Iterator[Row]:
        """`asked` holds the monitored questions that this answer's rater was shown."""
        shared = self._shared_cells(answer)
        problem = answer.editor and f"edited by {answer.editor}, so not the rater's own answer"
        said = {question: self._cell(question, answer.ticks) for question in asked}
        # One question left open is no skip: it may be shown only after certain answers.
        answered = {question: label for question, label in said.items() if label}
        for question, label in (answered or said).items():
            gold = self._cell(question, answer.gold) if self.stars_are_gold else None
            cells = {QUESTION: question or None, LABEL: label, **shared}
            yield Row(answer.line, cells | {GOLD: gold} if gold else cells, record, problem)

    def _cell(self, question: str, ticks: Ticks | None) -> str | None:
        if ticks is None:
            return None
        chosen = ticks.get(question, ())
        if question in self.questions.several:
            return json.dumps(chosen)
        return chosen[0] if chosen else None

    def _shared_cells(self, answer: Answer) -> dict[str, str | None]:
        declared = self.platform.format
        cells = {
            declared.rater or "": self.renames.get(answer.rater, answer.rater),
            declared.item[0]: answer.item,
        }
        if self.by_input:
            cells[INPUT] = answer.input_name
        if declared.time and answer.time:
            cells[declared.time] = answer.time
        if declared.duration and answer.duration:
            cells[declared.duration] = answer.duration
        return cells | flatten(answer.fields[0])


def asked_by_project(
    answers: Sequence[Answer], monitored: Sequence[str]
) -> dict[str | None, list[str]]:
    """An untouched checkbox leaves no trace, so a project's other answers show what was asked."""
    seen: dict[str | None, set[str]] = defaultdict(set)
    for answer in answers:
        seen[answer.project].update(answer.ticks or ())
    wanted = set(monitored)
    # Where nothing shows what was asked, a skip counts once.
    return {
        project: sorted(names & wanted if names else monitored[:1])
        for project, names in seen.items()
    }


def row_settings(settings: Settings) -> Settings:
    """Settings for rows whose question, label and starred gold are chosen already."""
    gold = None if wants_stars(settings) else settings.gold
    return settings.model_copy(update={"question": None, "label": None, "gold": gold})
