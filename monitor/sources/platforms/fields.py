"""The columns that settings name, found by their dotted names in a nested record."""

from collections.abc import Sequence

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.sources.layout import PATH_RATERS
from monitor.sources.platforms.answers import GOLD, LABEL, QUESTION, Answer, Platform, Record
from monitor.sources.platforms.items import INPUT
from monitor.sources.rows import flatten

STAR = "@starred"


def wants_stars(settings: Settings) -> bool:
    """An import stars annotations that nobody chose, so stars are gold only on request."""
    return settings.gold == STAR


def wanted_fields(settings: Settings) -> tuple[str, ...]:
    names = (*mapped(settings), settings.label, *settings.kept_columns, "task_type", "clip_length")
    return tuple(dict.fromkeys(filter(None, names)))


def pick(names: Sequence[str], places: Sequence[Record]) -> Record:
    """Each name's value in the first place that has one."""
    picked = {}
    for name in names:
        for place in places:
            if (value := _reach(place, name)) is not None:
                picked[name] = value
                break
    return picked


def check_fields(
    platform: Platform, settings: Settings, answers: Sequence[Answer], sample: Record, source: str
) -> None:
    """Refuse a mapped column that no answer has. `sample` supplies names to suggest."""
    declared = platform.format
    own = {declared.rater, *declared.item, declared.time, declared.duration}
    own |= {INPUT, QUESTION, LABEL, GOLD}
    for name in (*mapped(settings), *settings.kept_columns):
        if name not in own and not any(name in answer.fields[0] for answer in answers):
            raise MonitorError(
                f"{source} has no field {name!r}. {suggestion(name, flatten(sample))}"
            )


def mapped(settings: Settings) -> list[str]:
    """The fields that settings give a role other than the label."""
    names = (
        settings.rater,
        *settings.item,
        settings.time,
        settings.task_type,
        settings.duration,
        settings.clip_length,
        settings.gold,
        settings.anchor_column,
    )
    return [name for name in names if name and name not in (*PATH_RATERS, STAR)]


def _reach(place: object, name: str) -> object:
    while isinstance(place, dict):
        if name in place:  # a key may hold dots itself
            return None if isinstance(place[name], dict) else place[name]
        step, _, name = name.partition(".")
        place = place.get(step)
    return None
