"""The questions that an export holds, and which of them to monitor."""

from collections.abc import Sequence
from dataclasses import dataclass

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.sources.platforms.fields import wants_stars
from monitor.wording import listed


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
