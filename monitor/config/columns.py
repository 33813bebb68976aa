"""Settings that say how a log's columns become ratings."""

from typing import Annotated, Any, Literal
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator, BeforeValidator

from monitor.config.values import Names, Section
from monitor.errors import suggestion


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = sorted(available_timezones())
        raise ValueError(f"{name!r} is not a time zone. {suggestion(name, zones)}") from None
    return name


def _joined(typed: Any) -> Any:
    return ",".join(map(str, typed)) if isinstance(typed, list | tuple) else typed


class Columns(Section):
    """Everything that stored ratings depend on: a change here reloads the sources."""

    timezone: Annotated[str, AfterValidator(_known_zone)]
    rater: str | None = None
    item: Names = ()
    label: Annotated[str | None, BeforeValidator(_joined, json_schema_input_type=Names)] = None
    time: str | None = None
    task_type: str | None = None
    duration: str | None = None
    clip_length: str | None = None
    gold: str | None = None
    question: str | None = None
    question_column: str | None = None
    wide: str | None = None
    anchor_column: str | None = None
    date_order: Literal["day-first", "month-first"] | None = None
    duration_unit: Literal["s", "ms"] | None = None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)
