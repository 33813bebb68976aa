"""Matching items across projects, which number the same inputs differently."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence

from monitor.sources.platforms.answers import Answer, Files, Record, joined, text

INPUT = "input"

_SHOWN = 60
# A project may hold a few tasks twice, so a key need only tell this share of them apart.
TOLD_APART = 0.9


def input_name(inputs: Record | None) -> str | None:
    """A lone short input as it stands; otherwise the start of the first, and a digest of all."""
    if not inputs:
        return None
    texts = [inputs[name] for name in sorted(inputs) if isinstance(inputs[name], str)]
    start = text(texts[0][:_SHOWN]) if texts else None
    if len(inputs) == 1 and start and start == texts[0]:
        return start
    digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
    return f"{start or ''} #{digest[:16]}".lstrip()


def ids_mislead(files: Files) -> bool:
    """Whether ids are missing, or one input has several, or one id stands for several inputs."""
    answers = joined(files)
    if not all(answer.input_name for answer in answers):
        return False
    if any(answer.item is None for answer in answers):
        return True
    if len(files) == 1 and len({answer.project for answer in answers}) == 1:
        return _tasks_were_copied(answers)
    return _projects_differ(files)


def _tasks_were_copied(answers: Sequence[Answer]) -> bool:
    """Whether each rater was given their own copy of every task."""
    by_input = _second_opinions(answers, lambda answer: answer.input_name)
    by_id = _second_opinions(answers, lambda answer: answer.item)
    return by_input > max(2 * by_id, (1 - TOLD_APART) * len(answers))


def _projects_differ(files: Files) -> bool:
    ids: dict[object, dict[object, str]] = defaultdict(dict)  # input -> project -> its first id
    inputs: dict[str, dict[object, object]] = defaultdict(dict)  # id -> project -> input
    for index, file in enumerate(files):
        for answer in file:
            project, item = (index, answer.project), answer.item or ""
            ids[answer.input_name][project] = min(item, ids[answer.input_name].get(project, item))
            inputs[item][project] = answer.input_name
    if any(len(set(by_project.values())) > 1 for by_project in ids.values()):
        return True
    # A few ids with two inputs are only tasks that were corrected between two exports.
    reused = [len(set(each.values())) > 1 for each in inputs.values() if len(each) > 1]
    return 2 * sum(reused) > len(reused)


def _second_opinions(answers: Sequence[Answer], item: Callable[[Answer], object]) -> int:
    return len({(item(each), each.rater) for each in answers}) - len(set(map(item, answers)))
