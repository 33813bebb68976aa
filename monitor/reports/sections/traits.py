"""What the raters file says of each rater, such as their listening set-up."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from monitor.ratings import Categories
from monitor.reports.team import Team

NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Trait:
    name: str
    by_rater: dict[str, str]

    @cached_property
    def commonest(self) -> list[tuple[str, int]]:
        return Counter(self.by_rater.values()).most_common()


def rater_traits(team: Team) -> list[Trait]:
    return [
        Trait(name, {rater.name: _text(column, rater.code) for rater in team.raters})
        for name, column in team.tally.codebook.traits.items()
    ]


def _text(column: Categories, rater: int) -> str:
    code = int(column.codes[rater])
    return column.names[code] if code >= 0 else NOT_RECORDED
