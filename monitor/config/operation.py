"""Settings of the scheduled job and its channels."""

from typing import Literal

from monitor.config.values import Names, Section, Span
from monitor.findings import Kind, Severity


class Route(Section):
    severity: Severity
    kinds: tuple[Kind, ...]


class Slack(Route):
    channel: str | None = None


class Email(Route):
    to: Names = ()
    sender: str | None = None
    host: str | None = None
    port: int
    security: Literal["starttls", "tls", "none"]
    user: str | None = None


class Operation(Section):
    schedule: str
    weekly_report: str
    working_hours: str | None = None
    repeat_after: Span
    pages_url: str | None = None
    slack: Slack
    email: Email
    webhook: Route
