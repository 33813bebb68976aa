"""A campaign as it stands: what commands, pages and messages are made from."""

from dataclasses import dataclass
from datetime import datetime

from monitor.config import Settings
from monitor.findings import Finding, RaterVerdict
from monitor.ratings import Codebook, Ints, Ratings
from monitor.wording import counted


@dataclass(frozen=True)
class Ledger:
    """Where every row went."""

    ratings: int
    raters: int
    items: int
    superseded: int
    skipped: int
    rejected: int

    @property
    def headline(self) -> str:
        return (
            f"{counted(self.ratings, 'rating')} by {counted(self.raters, 'rater')} "
            f"on {counted(self.items, 'item')}"
        )


@dataclass(frozen=True)
class Rejection:
    """A row that was set aside."""

    source: str
    line: int | None
    reason: str


@dataclass(frozen=True)
class Campaign:
    """The whole log. Item names can be read only while the store that it came from is open."""

    settings: Settings
    questions: tuple[Ratings, ...]
    ledger: Ledger
    rejections: tuple[Rejection, ...]  # the first thousand
    inferred: tuple[str, ...]  # sentences on what the monitor worked out for itself
    findings: tuple[Finding, ...] = ()  # every episode, in order of firing
    verdicts: tuple[RaterVerdict, ...] = ()


@dataclass(frozen=True)
class Tally:
    """One question's standing ratings, counted by [rater, task type, label]."""

    codebook: Codebook
    counts: Ints


@dataclass(frozen=True)
class Overview:
    """What a scheduled run knows of the campaign without reading the whole log again."""

    settings: Settings
    tallies: tuple[Tally, ...]
    ledger: Ledger
    rejections: tuple[Rejection, ...]  # the first thousand
    last_rating: datetime | None
    findings: tuple[Finding, ...]  # every episode, in order of firing
    verdicts: tuple[RaterVerdict, ...]
