"""The kinds of value that rules.yaml holds, each parsed from what a person would type."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_SPAN = re.compile(
    r"(\d{1,6}(?:\.\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|w|weeks?)"
)


class Section(BaseModel):
    """A block of settings, which refuses keys that it does not know."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)


def parse_span(typed: Any) -> timedelta:
    if isinstance(typed, timedelta):
        return typed
    match = _SPAN.fullmatch(str(typed).strip().lower())
    if not match or not float(match[1]):
        raise ValueError(f"{typed!r} is not a span of time. Write it as 30s, 5m, 4h or 2d")
    return timedelta(seconds=float(match[1]) * _SECONDS[match[2][0]])


def parse_share(typed: Any) -> float:
    text = str(typed).strip()
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ValueError(f"{typed!r} is not a share. Write it as 20% or 0.2")
    return share


def _parse_names(typed: Any) -> Any:
    if isinstance(typed, str):
        return [name.strip() for name in typed.split(",") if name.strip()]
    if isinstance(typed, list | tuple | set):
        return [str(name) if isinstance(name, int | float) else name for name in typed]
    return [] if typed is None else [str(typed)] if isinstance(typed, int | float) else typed


def from_settings_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path())
    return folder / path.expanduser()


Span = Annotated[timedelta, BeforeValidator(parse_span, json_schema_input_type=str)]
Share = Annotated[float, BeforeValidator(parse_share, json_schema_input_type=str | float)]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(_parse_names, json_schema_input_type=str | list[str | float | bool] | None),
]
Location = Annotated[Path, AfterValidator(from_settings_folder)]
