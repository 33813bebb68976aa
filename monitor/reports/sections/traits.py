"""What the raters file says of each rater, such as their listening set-up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from monitor.ratings import Categories
from monitor.reports.team import MAX_LISTED, Rater, Team

NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Trait:
    name: str
    by_rater: dict[str, str]

    @cached_property
    def commonest(self) -> list[tuple[str, int]]:
        return Counter(self.by_rater.values()).most_common()


@dataclass(frozen=True)
class SetUp:
    raters: list[Rater]
    traits: list[Trait]


def describe_set_up(teams: Sequence[Team]) -> SetUp:
    """Of everyone who answered any of the questions."""
    raters: dict[str, Rater] = {}
    traits: dict[str, dict[str, str]] = defaultdict(dict)
    for team in teams:
        raters |= {rater.name: rater for rater in team.raters}
        for name, column in team.tally.codebook.traits.items():
            traits[name] |= {rater.name: _text(column, rater.code) for rater in team.raters}
    return SetUp(list(raters.values())[:MAX_LISTED], [Trait(*each) for each in traits.items()])


def _text(column: Categories, rater: int) -> str:
    code = int(column.codes[rater])
    return column.names[code] if code >= 0 else NOT_RECORDED
