"""One platform's exports, read together to see how they number people and items."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from monitor.config import Settings
from monitor.sources.formats import Format
from monitor.sources.layout import Layout
from monitor.sources.platforms.answers import Answer, Files, Platform, joined, labels
from monitor.sources.platforms.collecting import collect
from monitor.sources.platforms.fields import check_fields, wants_stars
from monitor.sources.platforms.items import ids_mislead
from monitor.sources.platforms.questions import Questions
from monitor.sources.platforms.raters import Naming, name_raters, without_summaries
from monitor.sources.platforms.remarks import described, remarks
from monitor.sources.platforms.revisions import credit_edits, latest_versions
from monitor.sources.platforms.sheets import Plan, asked_by_project, row_settings
from monitor.sources.platforms.surveying import survey
from monitor.sources.rows import Row


@dataclass(frozen=True)
class Export:
    path: Path
    records: Iterable[tuple[int, object]]  # each with its line


@dataclass(frozen=True)
class Sheet:
    """An export as flat rows, with what `stage_rows` needs to map them."""

    rows: Iterable[Row]
    format: Format
    settings: Settings
    notes: tuple[str, ...]
    monitored: Sequence[str]  # none where the file has no answers
    convention: str  # when this changes, rows read from the same file before no longer hold

    def inferred(self, layout: Layout) -> tuple[str, ...]:
        return (*described(layout, self.monitored), *self.notes) if self.monitored else ()


def read_exports(platform: Platform, exports: Sequence[Export], settings: Settings) -> list[Sheet]:
    source = exports[0].path.name if len(exports) == 1 else f"The {platform.name} export"
    collected = [collect(platform, export.records, settings) for export in exports]
    paths = [export.path for export in exports]
    files: Files = [each.answers for each in collected]
    if platform.rater_in == "folder":
        files = without_summaries(paths, files)
    files, decided = platform.settle(files)
    if answers := joined(files):
        sample = next(each.sample for each in collected if each.answers)
        check_fields(platform, settings, answers, sample, source)
    files = latest_versions([*map(credit_edits, files)])
    renumbered = ids_mislead(files)
    files, questions, monitored = _choose_questions(platform, files, renumbered, settings, source)
    by_input = renumbered and not settings.item
    naming = Naming.unchanged(files) if settings.rater else name_raters(platform, paths, files)

    notes = (*naming.notes, *remarks(answers, questions, settings, by_input=by_input))
    left_out = () if settings.question or settings.label else sorted(questions.left_out)
    sheets = []
    for file, found, renames in zip(files, collected, naming.renames, strict=True):
        plan = Plan(platform, questions, monitored, by_input, wants_stars(settings), renames)
        convention = [by_input, decided, sorted(renames.values()), questions.several, left_out]
        sheet = Sheet(
            rows=chain([plan.blank_row(settings)], _rows(plan, file, found.malformed)),
            format=plan.format,
            settings=row_settings(settings),
            notes=notes,
            monitored=monitored if file else (),
            convention=json.dumps(convention),
        )
        sheets.append(sheet)
    return sheets


def _choose_questions(
    platform: Platform, files: Files, by_input: bool, settings: Settings, source: str
) -> tuple[Files, Questions, Sequence[str]]:
    """`label` may name a question, or else a field that then stands in for the rater's labels."""
    questions = survey(platform, joined(files), by_input=by_input)
    label = settings.label
    is_question = label is None or questions.find(label) is not None
    if label and not is_question and any(label in each.fields[0] for each in joined(files)):
        files = [[_labelled_by(label, answer) for answer in file] for file in files]
        return files, survey(platform, joined(files)), [label]
    return files, questions, questions.choose(settings, source=source)


def _labelled_by(name: str, answer: Answer) -> Answer:
    if answer.ticks is None:
        return answer
    value = answer.fields[0].get(name)
    parts = value if isinstance(value, list) else [value]
    chosen = labels([part for part in parts if not isinstance(part, list | dict)])
    return answer._replace(ticks={name: chosen}, gold=None, multiple=())


def _rows(plan: Plan, answers: Sequence[Answer], malformed: Sequence[int]) -> Iterator[Row]:
    asked = asked_by_project(answers, plan.monitored)
    for answer in answers:
        yield from plan.rows(answer, asked[answer.project])
    for line in malformed:
        yield Row(line, {}, problem=f"not shaped like a {plan.platform.name} record")
