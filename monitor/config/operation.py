"""Settings of the scheduled job and its channels."""

import re
from collections.abc import Callable
from datetime import timedelta
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, Field, model_validator

from monitor.config.times import Cron, WeeklyTime, WorkingHours
from monitor.config.values import Names, Section, Span, parse_span
from monitor.findings import Kind, Severity

SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # mildest first

_MAILBOX = r"[^\s<>@,;]+@[^\s<>@,;]+"


def _parse_schedule(typed: str) -> timedelta | Cron:
    is_span = len(typed.split()) <= 2 and not typed.startswith("@")
    return parse_span(typed) if is_span else Cron.parse(typed)


def _parse_weekly(typed: str) -> WeeklyTime | None:
    return None if typed.lower() in ("off", "no", "false") else WeeklyTime.parse(typed)


def _readable_by(parse: Callable[[str], object]) -> AfterValidator:
    """Keep the text as typed, but report a mistake in it while its line is known."""

    def check(typed: str) -> str:
        parse(typed)
        return typed

    return AfterValidator(check)


def _address(typed: str) -> str:
    if not re.fullmatch(rf"{_MAILBOX}|[^<>\r\n]*<{_MAILBOX}>", typed):
        raise ValueError(f"{typed!r} is not an e-mail address")
    return typed


def _addresses(typed: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(_address, typed))


def _folder_url(typed: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>|]+", typed):
        raise ValueError("it should start with https:// or http://, and hold no spaces")
    return typed.rstrip("/")


class Route(Section):
    severity: Severity
    kinds: tuple[Kind, ...]
    weekly: bool

    def accepts(self, severity: Severity, kind: Kind) -> bool:
        """A list of kinds never shuts out the monitor's news of its own failures."""
        is_wanted = not self.kinds or kind in self.kinds or kind == "health"
        return is_wanted and SEVERITIES.index(severity) >= SEVERITIES.index(self.severity)


class Slack(Route):
    channel: str | None = None


class Email(Route):
    to: Annotated[Names, AfterValidator(_addresses)] = ()
    sender: Annotated[str, AfterValidator(_address)] | None = None
    host: str | None = None
    port: Annotated[int, Field(ge=1, le=65535)]
    security: Literal["starttls", "tls", "none"]
    user: str | None = None

    @model_validator(mode="after")
    def _can_send(self) -> Self:
        if self.to and not self.host:
            raise ValueError("`to` needs the SMTP server's `host` beside it")
        if self.user and self.security == "none":
            raise ValueError("a password is never sent unencrypted. Use starttls or tls")
        return self


class Operation(Section):
    schedule: Annotated[str, _readable_by(_parse_schedule)]
    weekly_report: Annotated[str, _readable_by(_parse_weekly)]
    working_hours: Annotated[str, _readable_by(WorkingHours.parse)] | None = None
    repeat_after: Span
    pages_url: Annotated[str, AfterValidator(_folder_url)] | None = None
    slack: Slack
    email: Email
    webhook: Route

    @property
    def run_times(self) -> timedelta | Cron:
        return _parse_schedule(self.schedule)

    @property
    def weekly_time(self) -> WeeklyTime | None:
        return _parse_weekly(self.weekly_report)

    @property
    def working_time(self) -> WorkingHours:
        return WorkingHours.parse(self.working_hours or "")
