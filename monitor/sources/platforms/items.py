"""Matching items across projects, which number the same inputs differently."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from monitor.sources.platforms.answers import Answer, Files, Record, Settled, joined, text

INPUT = "input"

_SHOWN = 60
# A project may hold a few tasks twice, so a key need only tell this share of them apart.
_TOLD_APART = 0.9
_LONGEST_KEY = 4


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
        # Each rater may have been given a copy of every task.
        by_input = _second_opinions(answers, lambda answer: answer.input_name)
        by_id = _second_opinions(answers, lambda answer: answer.item)
        return by_input > max(2 * by_id, (1 - _TOLD_APART) * len(answers))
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


def name_inputs(files: Files) -> Settled:
    """Where inputs stand among the answers, find those that identify a task."""
    if all(answer.input_name for answer in joined(files)):
        return Settled(files)
    key = _identifying_fields(files)

    def named(answer: Answer) -> Answer:
        inputs = dict(zip(key, _values(answer, key), strict=True))
        return answer._replace(input_name=input_name(inputs))

    return Settled([[*map(named, file)] for file in files], key)


def _identifying_fields(files: Files) -> tuple[str, ...]:
    """The fewest fields that tell one rater's tasks apart and that recur between raters."""
    given = [((index, each.rater), each) for index, file in enumerate(files) for each in file]
    tasks = len({(rater, answer.item) for rater, answer in given})
    names = sorted({name for _, answer in given for name in answer.ticks or ()})

    def merit(key: tuple[str, ...]) -> tuple[bool, int, int]:
        seen = {(rater, _values(answer, key)) for rater, answer in given}
        raters = Counter(values for _, values in seen)
        recurring = sum(count > 1 for count in raters.values())
        return len(seen) >= _TOLD_APART * tasks, recurring, len(seen)

    key: tuple[str, ...] = ()
    for _ in names[:_LONGEST_KEY]:
        merits = {(*key, name): merit((*key, name)) for name in names if name not in key}
        key = max(merits, key=merits.__getitem__)
        if merits[key][0]:
            return tuple(sorted(key))
    return ()


def _values(answer: Answer, names: Sequence[str]) -> tuple[str, ...]:
    ticks = answer.ticks or {}
    return tuple(", ".join(ticks.get(name, ())) for name in names)
