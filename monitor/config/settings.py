"""All the settings of one campaign. Their defaults are in rules.yaml, and nowhere else."""

import re
from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from monitor.config.analysis import Audit, Calibration
from monitor.config.columns import Columns
from monitor.config.operation import Operation
from monitor.config.rules import Rule, RuleDefaults
from monitor.config.sources import Source
from monitor.config.values import Location, Names, Share

MEDIA_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


class Settings(Columns, Operation):
    name: str
    database: Location
    output: Location
    templates: Location | None = None
    sources: tuple[Source, ...]

    present: Names = ()
    absent: Names = ()
    scale: Names = ()
    gold_rater: str | None = None

    groups: dict[str, Names]
    anchors: Location | None = None
    anchor_pattern: str | None = None
    raters_file: Location | None = None
    media_url: str | None = None
    window: PositiveInt

    false_alarm_budget: Annotated[Share, Field(gt=0, lt=1)]
    rules: dict[str, Rule]
    rule_defaults: RuleDefaults

    calibration: Calibration
    audit: Audit

    @model_validator(mode="after")
    def _labels_have_one_meaning(self) -> Self:
        present = {label.casefold() for label in self.present}
        if both := [label for label in self.absent if label.casefold() in present]:
            raise ValueError(f"{both[0]!r} is listed as both present and absent")
        if self.absent and not self.present:
            raise ValueError("`absent` needs `present` beside it")
        if len({label.casefold() for label in self.scale}) < len(self.scale):
            raise ValueError("`scale` lists a label twice")
        return self

    @property
    def kept_columns(self) -> tuple[str, ...]:
        """The columns to store with each item, besides its key."""
        linked = set(MEDIA_PLACEHOLDER.findall(self.media_url or ""))
        return tuple(sorted((self.audit.columns | linked) - {"item"}))
