"""Which questions a set of answers holds, and which of them take several labels."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from monitor.errors import MonitorError, suggestion
from monitor.sources.platforms.answers import Answer, Platform
from monitor.wording import listed

# Answers that mostly differ are free text once they are this many, or this long on average.
_MANY_ANSWERS = 20
_LONG_ANSWER = 30
# An answer that never differs over this many second opinions came with the item.
_UNANIMOUS_REPEATS = 10

Tally = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Questions:
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)  # every one seen, by question
    several: Sequence[str] = ()  # the multi-label questions
    left_out: Sequence[str] = ()
    regions: bool = False

    def __or__(self, other: "Questions") -> "Questions":
        return Questions(
            {
                name: sorted({*self.labels.get(name, ()), *other.labels.get(name, ())})
                for name in sorted({*self.labels, *other.labels})
            },
            sorted({*self.several, *other.several}),
            sorted({*self.left_out, *other.left_out}),
            self.regions or other.regions,
        )

    @property
    def names(self) -> list[str]:
        return [name for name in self.labels if name not in self.left_out]

    @property
    def multiple(self) -> dict[str, list[str]]:
        return {name: list(self.labels[name]) for name in self.several}

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.left_out:
            notes.append(
                f"Left out {listed(self.left_out)}, which do not look like choices. "
                "--question NAME monitors one."
            )
        if self.regions:
            notes.append("Left out the spans and boxes.")
        return notes

    def choose(self, wanted: str | None, *, source: str) -> Sequence[str]:
        """The questions to monitor."""
        if wanted is None:
            if self.regions and not self.names:
                raise MonitorError(
                    f"{source} holds spans or boxes, and the monitor compares only labels that "
                    "are given to a whole item.\nAdd a choice or rating question to the task."
                )
            if self.left_out and not self.names:
                raise MonitorError(
                    f"{source} has no question with a fixed set of labels.\n"
                    f"If {self.left_out[0] or 'label'!r} is one, name it with --question."
                )
            return self.names
        if (name := self.find(wanted)) is not None:
            return [name]
        if not (known := [each or "label" for each in self.labels]):
            return self.choose(None, source=source)
        raise MonitorError(f"{source} has no question {wanted!r}. {suggestion(wanted, known)}")

    def find(self, typed: str) -> str | None:
        names = {(name or "label").casefold(): name for name in self.labels}
        return names.get(typed.strip().casefold())


def survey(platform: Platform, answers: Sequence[Answer]) -> Questions:
    tallies: dict[str, Tally] = defaultdict(Counter)
    several: set[str] = set()
    for answer in answers:
        several.update(answer.multiple)
        for question, chosen in (answer.ticks or {}).items():
            tallies[question][chosen] += 1
    left_out = set()
    if platform.marks != "choices":
        left_out = {name for name, tally in tallies.items() if not _holds_choices(tally)}
    if platform.marks == "nothing":
        left_out |= _inputs_among(tallies.keys() - left_out, answers)
    return Questions(
        labels={
            name: sorted({label for chosen in tallies[name] for label in chosen})
            for name in sorted(tallies)
        },
        several=[
            name
            for name in sorted(tallies)
            if name in several or any(len(chosen) > 1 for chosen in tallies[name])
        ],
        left_out=sorted(left_out),
        regions=any(answer.regions for answer in answers),
    )


def _holds_choices(tally: Tally) -> bool:
    """Neither free text nor a ranking, which lists the same labels in varying order."""
    if len(tally) > 1 and len({frozenset(chosen) for chosen in tally}) == 1:
        return False
    distinct = {label for chosen in tally for label in chosen}
    given = sum(len(chosen) * times for chosen, times in tally.items())
    if 2 * len(distinct) <= given:
        return True
    return len(distinct) <= _MANY_ANSWERS and sum(map(len, distinct)) <= _LONG_ANSWER * len(
        distinct
    )


def _inputs_among(names: set[str], answers: Sequence[Answer]) -> set[str]:
    """Those on which raters of one item never differ, while they do on another."""
    first: dict[str | None, Mapping[str, tuple[str, ...]]] = {}
    repeats: Counter[str] = Counter()
    differing = set()
    for answer in answers:
        ticks = answer.ticks or {}
        if (earlier := first.setdefault(answer.item, ticks)) is not ticks:
            repeats.update(names & ticks.keys() & earlier.keys())
            differing |= {name for name in names if ticks.get(name) != earlier.get(name)}
    unanimous = {name for name in names - differing if repeats[name] >= _UNANIMOUS_REPEATS}
    return unanimous if differing else set()
