"""What the raters file says of each rater, such as their listening set-up."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from monitor.reports.team import Team

NOT_RECORDED = "not recorded"


@dataclass(frozen=True)
class Trait:
    name: str
    by_rater: dict[str, str]

    @cached_property
    def commonest(self) -> list[tuple[str, int]]:
        return Counter(self.by_rater.values()).most_common()


def traits(team: Team) -> list[Trait]:
    return [
        Trait(
            name,
            {
                rater.name: column.names[code]
                if (code := column.codes[rater.code]) >= 0
                else NOT_RECORDED
                for rater in team.raters
            },
        )
        for name, column in team.tally.codebook.traits.items()
    ]
