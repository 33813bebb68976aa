"""One platform's exports, read together to see how they number people and items."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from monitor.config import Settings
from monitor.sources.formats import Format
from monitor.sources.platforms.answers import LABEL, Answer, Platform, labels
from monitor.sources.platforms.collecting import collect
from monitor.sources.platforms.fields import check_fields
from monitor.sources.platforms.items import MATCHED_BY_INPUT, ids_mislead
from monitor.sources.platforms.questions import Questions, survey
from monitor.sources.platforms.raters import Naming, name_raters
from monitor.sources.platforms.revisions import credit_edits, latest_versions
from monitor.sources.platforms.sheets import Plan, asked_by_project, without_question
from monitor.sources.rows import Row

Files = Sequence[Sequence[Answer]]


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
    convention: str  # when this changes, rows read from the same file before no longer hold


def read_exports(platform: Platform, exports: Sequence[Export], settings: Settings) -> list[Sheet]:
    source = exports[0].path.name if len(exports) == 1 else f"The {platform.name} export"
    collected = [collect(platform, export.records, settings) for export in exports]
    files = latest_versions([credit_edits(each.answers) for each in collected])
    if answers := _joined(files):
        sample = next(each.sample for each in collected if each.answers)
        check_fields(platform, settings, answers, sample, source)
    files, questions, monitored = _choose_questions(platform, files, settings, source)
    by_input = not settings.item and ids_mislead(files)
    naming = Naming([{}] * len(files))
    if not settings.rater:
        naming = name_raters(platform, [export.path for export in exports], files)

    notes = [*naming.notes, *([MATCHED_BY_INPUT] if by_input else [])]
    if not (settings.question or settings.label):
        notes += questions.notes
    sheets = []
    for file, found, renames in zip(files, collected, naming.renames, strict=True):
        plan = Plan(platform, questions, monitored, by_input, renames)
        convention = [by_input, sorted(renames.values()), questions.several, questions.left_out]
        sheets.append(
            Sheet(
                _rows(plan, file, found.malformed),
                plan.format,
                without_question(settings),
                tuple(notes),
                json.dumps(convention),
            )
        )
    return sheets


def _choose_questions(
    platform: Platform, files: Files, settings: Settings, source: str
) -> tuple[Files, Questions, Sequence[str]]:
    """`label` may name a question, or else a field that then stands in for the rater's labels."""
    questions = survey(platform, _joined(files))
    label = None if settings.label == LABEL else settings.label
    is_field = any(label in answer.fields[0] for file in files for answer in file)
    if label and is_field and questions.find(label) is None:
        files = [[_labelled_by(label, answer) for answer in file] for file in files]
        return files, survey(platform, _joined(files)), [label]
    return files, questions, questions.choose(settings.question or label, source=source)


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


def _joined(files: Files) -> list[Answer]:
    return [answer for file in files for answer in file]
