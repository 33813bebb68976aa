"""Matching items across projects, which number the same inputs differently."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence

from monitor.sources.platforms.answers import Answer, Record, text

INPUT = "input"
MATCHED_BY_INPUT = "Projects number their items differently, so items are matched by their inputs."

_SHOWN = 60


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


def ids_mislead(files: Sequence[Sequence[Answer]]) -> bool:
    """Whether ids are missing, or one input has several, or one id stands for several inputs."""
    ids: dict[object, dict[object, str]] = defaultdict(dict)  # input -> project -> its first id
    inputs: dict[str, dict[object, object]] = defaultdict(dict)  # id -> project -> input
    answers = [answer for file in files for answer in file]
    if not all(answer.input_name for answer in answers):
        return False
    if any(answer.item is None for answer in answers):
        return True
    if len(files) == 1 and len({answer.project for answer in answers}) == 1:
        return False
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
