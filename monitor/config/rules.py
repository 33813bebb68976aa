"""The settings of each kind of rule."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from monitor.config.values import Names, Section, Share, Span
from monitor.findings import Severity

Kappa = Annotated[float, Field(ge=-1, le=1)]


class RuleDefaults(Section):
    severity: Severity
    window: PositiveInt
    min_n: PositiveInt


class ScopedRule(Section):
    """A rule on ratings. An empty scope is no limit."""

    severity: Severity
    raters: Names = ()
    task_types: Names = ()
    questions: Names = ()


class ShiftRule(ScopedRule):
    kind: Literal["gap", "drift", "team_shift"]
    tolerance: Share


class PatternRule(ScopedRule):
    kind: Literal["noise", "streak", "copying"]


class RushingRule(ScopedRule):
    kind: Literal["rushing"]
    fraction: Share


class AgreementRule(ScopedRule):
    kind: Literal["agreement"]
    floor: Kappa


class GoldRule(ScopedRule):
    kind: Literal["gold"]
    floor: Share


class StaleRule(Section):
    kind: Literal["stale"]
    severity: Severity
    after: Span


class PlainRule(ScopedRule):
    window: PositiveInt
    min_n: PositiveInt

    @model_validator(mode="after")
    def _can_fire(self) -> Self:
        if self.min_n > self.window:
            raise ValueError(f"min_n ({self.min_n}) can never be met in a window of {self.window}")
        return self


class PlainGapRule(PlainRule):
    kind: Literal["plain_gap"]
    above: Share


class PlainRateRule(PlainRule):
    kind: Literal["plain_rate"]
    below: Share | None = None
    above: Share | None = None

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.below is None and self.above is None:
            raise ValueError("give it `below`, `above` or both")
        return self


class PlainAgreementRule(PlainRule):
    kind: Literal["plain_agreement"]
    below: Kappa


Rule = Annotated[
    ShiftRule
    | PatternRule
    | RushingRule
    | AgreementRule
    | GoldRule
    | StaleRule
    | PlainGapRule
    | PlainRateRule
    | PlainAgreementRule,
    Field(discriminator="kind"),
]
