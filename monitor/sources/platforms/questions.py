"""Which questions a set of answers holds, and which of them take several labels."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.sources.platforms.answers import Answer, Platform
from monitor.sources.platforms.fields import wants_stars
from monitor.wording import listed

# Answers that mostly differ are free text once they are this many, or this long on average.
_MANY_ANSWERS = 20
_LONG_ANSWER = 30
_NEVER_REPEATED = 4
# An answer that never differs over this many second opinions came with the item.
_UNANIMOUS_REPEATS = 10

Tally = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Questions:
    seen: Sequence[str] = ()
    several: Sequence[str] = ()  # the multi-label questions
    left_out: Sequence[str] = ()  # those with the fewest labels first
    regions: bool = False

    def __or__(self, other: "Questions") -> "Questions":
        return Questions(
            sorted({*self.seen, *other.seen}),
            sorted({*self.several, *other.several}),
            sorted({*self.left_out, *other.left_out}),
            self.regions or other.regions,
        )

    @property
    def names(self) -> list[str]:
        return [name for name in self.seen if name not in self.left_out]

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.left_out:
            notes.append(
                f"Left out {listed(self.left_out)}, which look like inputs or free text. "
                "--question NAME monitors one."
            )
        if self.regions:
            notes.append("Left out the spans and boxes.")
        return notes

    def choose(self, settings: Settings, *, source: str) -> Sequence[str]:
        """The questions to monitor."""
        wanted = settings.question or settings.label
        if wanted is None or not self.seen:
            chosen = self._all(source)
        else:
            typed = [wanted] if self.find(wanted) is not None else wanted.split(",")
            chosen = [self._named(each, source) for each in typed]
        if len(chosen) > 1 and settings.gold and not wants_stars(settings):
            raise MonitorError(
                f"{source} has several questions, and {settings.gold!r} can be the gold of one. "
                f"Pick it with --question: {listed(chosen, 12)}."
            )
        return chosen

    def _all(self, source: str) -> list[str]:
        if self.regions and not self.names:
            raise MonitorError(
                f"{source} holds spans or boxes, and the monitor compares only labels that "
                "are given to a whole item.\n"
                "Add a choice or rating question to the task, or name one with --question."
            )
        if self.left_out and not self.names:
            raise MonitorError(
                f"{source} does not show which of its fields holds a choice of labels. "
                f"Name it with --question.\nCandidates: {listed(_shown(self.left_out), 12)}."
            )
        return self.names

    def _named(self, typed: str, source: str) -> str:
        if (name := self.find(typed)) is None:
            nearest = suggestion(typed, _shown([*self.names, *self.left_out]))
            raise MonitorError(f"{source} has no question {typed!r}. {nearest}")
        return name

    def find(self, typed: str) -> str | None:
        names = dict(zip(map(str.casefold, _shown(self.seen)), self.seen, strict=True))
        return typed if typed in self.seen else names.get(typed.strip().casefold())


def _shown(names: Sequence[str]) -> list[str]:
    """An export's only question may have no name."""
    return [name or "label" for name in names]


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
    has_rivals = len(tallies) - len(left_out) + regions > 1
    if platform.marks in ("most inputs", "nothing") and has_rivals:
        repeats = _unanimous(tallies.keys() - left_out, answers, by_input)
        if platform.marks == "nothing":
            left_out |= repeats.keys()
        elif len(repeats) + len(left_out) < len(tallies):
            left_out |= {name for name in repeats if repeats[name] >= _UNANIMOUS_REPEATS}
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
    distinct = {label for chosen in tally for label in chosen}
    given = sum(len(chosen) * times for chosen, times in tally.items())
    if 2 * len(distinct) <= given:
        return True
    if len(distinct) > _MANY_ANSWERS or len(distinct) == given >= _NEVER_REPEATED:
        return False
    return sum(map(len, distinct)) <= _LONG_ANSWER * len(distinct)


def _unanimous(names: set[str], answers: Sequence[Answer], by_input: bool) -> dict[str, int]:
    """The fields on which an item's raters never differ, with the times that they agreed."""
    first: dict[str | None, Answer] = {}
    repeats = dict.fromkeys(names, 0)
    for answer in answers:
        earlier = first.setdefault(answer.input_name if by_input else answer.item, answer)
        if earlier is answer or not answer.ticks or not earlier.ticks:
            continue
        for name in list(repeats):
            if answer.ticks.get(name) != earlier.ticks.get(name):
                del repeats[name]
            elif name in answer.ticks:
                repeats[name] += 1
    return repeats
