"""Finding what identifies a task, where an export does not tell its inputs from its answers."""

from collections import Counter
from collections.abc import Sequence

from monitor.sources.platforms.answers import Answer, Files, Settled, joined
from monitor.sources.platforms.items import TOLD_APART, input_name

_LONGEST_KEY = 4


def name_inputs(files: Files) -> Settled:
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
        return len(seen) >= TOLD_APART * tasks, recurring, len(seen)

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
