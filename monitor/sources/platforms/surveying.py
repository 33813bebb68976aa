"""Telling questions from the free text and inputs that some exports keep beside them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from monitor.sources.platforms.answers import Answer, Platform
from monitor.sources.platforms.questions import Questions

# Answers that mostly differ are free text once they are this many, this long on average,
# or this many with no repeat at all.
_MANY_ANSWERS = 20
_LONG_ANSWER = 30
_NEVER_REPEATED = 4
_LONG_SCALE = 12  # more points than a scale from 0 to 10 has
# An answer that never differs over this many second opinions came with the item.
_UNANIMOUS_REPEATS = 10

Tally = Counter[tuple[str, ...]]


def survey(platform: Platform, answers: Sequence[Answer], *, by_input: bool = False) -> Questions:
    tallies: dict[str, Tally] = defaultdict(Counter)
    several: set[str] = set()
    for answer in answers:
        several.update(answer.multiple)
        for question, chosen in (answer.ticks or {}).items():
            tallies[question][chosen] += 1
    left_out = set()
    if platform.marks != "choices":
        left_out = {name for name, tally in tallies.items() if not _holds_choices(tally)}
    regions = any(answer.regions for answer in answers)
    if platform.marks in ("most inputs", "nothing"):
        item = attrgetter("input_name" if by_input else "item")
        left_out |= _as_many_as_items(tallies, len({*map(item, answers)}))
        if len(candidates := tallies.keys() - left_out) + regions > 1:
            left_out |= _came_with_the_item(platform, candidates, answers, item)
    return Questions(
        seen=sorted(tallies),
        several=[
            name
            for name in sorted(tallies)
            if name in several or any(len(chosen) > 1 for chosen in tallies[name])
        ],
        left_out=sorted(left_out, key=lambda name: (len(tallies[name]), name)),
        regions=regions,
    )


def _holds_choices(tally: Tally) -> bool:
    """Neither free text nor a ranking, which lists the same labels in varying order."""
    if len(tally) > 1 and len({frozenset(chosen) for chosen in tally}) == 1:
        return False
    distinct = _labels(tally)
    given = sum(len(chosen) * times for chosen, times in tally.items())
    if 2 * len(distinct) <= given:
        return True
    if len(distinct) > _MANY_ANSWERS or len(distinct) == given >= _NEVER_REPEATED:
        return False
    return sum(map(len, distinct)) <= _LONG_ANSWER * len(distinct)


def _as_many_as_items(tallies: Mapping[str, Tally], items: int) -> set[str]:
    """Those with a value for each item, which name it, however often its raters repeat them."""
    return {name for name in tallies if len(_labels(tallies[name])) >= max(items, _LONG_SCALE)}


def _labels(tally: Tally) -> set[str]:
    return {label for chosen in tally for label in chosen}


def _came_with_the_item(
    platform: Platform, names: set[str], answers: Sequence[Answer], item: Callable[[Answer], object]
) -> set[str]:
    """Where the export marks most inputs itself, it takes more to call another field one."""
    repeats = _unanimous(names, answers, item)
    if platform.marks == "nothing":
        return set(repeats)
    if len(repeats) == len(names):
        return set()
    return {name for name, times in repeats.items() if times >= _UNANIMOUS_REPEATS}


def _unanimous(
    names: set[str], answers: Sequence[Answer], item: Callable[[Answer], object]
) -> dict[str, int]:
    """The fields on which an item's raters never differ, with the times that they agreed."""
    first: dict[object, Answer] = {}
    repeats = dict.fromkeys(names, 0)
    for answer in answers:
        earlier = first.setdefault(item(answer), answer)
        if earlier is answer or not answer.ticks or not earlier.ticks:
            continue
        for name in list(repeats):
            if answer.ticks.get(name) != earlier.ticks.get(name):
                del repeats[name]
            elif name in answer.ticks:
                repeats[name] += 1
    return repeats
