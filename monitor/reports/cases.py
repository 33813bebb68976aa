"""Findings with their alerts, gathered by whom they are about."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import get_args

from monitor.alerts import Alert
from monitor.alerts.alert import OWN_KINDS, identity
from monitor.findings import Finding, Severity
from monitor.wording import listed

_SUBJECTS = {"stale": "The feed of ratings", "health": "The monitor"}


@dataclass(frozen=True)
class Episode:
    """A finding, with its alert where the scheduled job has raised one."""

    finding: Finding
    alert: Alert | None = None

    @property
    def is_open(self) -> bool:
        return not self.finding.ended and (not self.alert or self.alert.is_open)


@dataclass(frozen=True)
class Case:
    """The open episodes about the same raters, gravest first."""

    raters: tuple[str, ...]
    episodes: tuple[Episode, ...]

    @property
    def gravest(self) -> Finding:
        return self.episodes[0].finding

    @property
    def who(self) -> str:
        if self.raters:
            return listed(self.raters, 3)
        return _SUBJECTS.get(self.gravest.kind, "The whole team")

    @property
    def diagnoses(self) -> list[str]:
        return list(dict.fromkeys(episode.finding.diagnosis for episode in self.episodes))


def with_alerts(findings: Iterable[Finding], alerts: Sequence[Alert]) -> list[Episode]:
    """Every finding, and then the job's open alerts about itself."""
    latest = {identity(alert.finding): alert for alert in alerts}
    # An alert that closed for any other reason says nothing of a finding that is still open.
    current = {key: each for key, each in latest.items() if each.closure in (None, "retired")}
    episodes = [
        Episode(finding, None if finding.ended else current.get(identity(finding)))
        for finding in findings
    ]
    own = [each for each in current.values() if each.finding.kind in OWN_KINDS]
    return episodes + [Episode(alert.finding, alert) for alert in own]


def as_they_stood(alerts: Sequence[Alert], moment: datetime) -> list[Alert]:
    """Without what happened to them from that moment on. When a silence began is not kept."""

    def by_then(time: datetime | None) -> datetime | None:
        return time if time and time < moment else None

    return [
        replace(
            alert,
            acknowledged=by_then(alert.acknowledged),
            closed=by_then(alert.closed),
            closure=alert.closure if by_then(alert.closed) else None,
            silenced_until=None,
        )
        for alert in alerts
        if by_then(alert.finding.fired.time or alert.opened)
    ]


def group_cases(episodes: Iterable[Episode]) -> tuple[Case, ...]:
    """The gravest case first, and among equals the one with the most findings."""
    about: dict[tuple[str, ...], list[Episode]] = defaultdict(list)
    # Guessing leads among equals: no talk about thresholds will help until it has stopped.
    for episode in sorted(
        episodes, key=lambda each: (-_gravity(each.finding), each.finding.kind != "noise")
    ):
        finding = episode.finding
        about[finding.raters or ("", finding.kind)].append(episode)
    cases = [Case(each[0].finding.raters, tuple(each)) for each in about.values()]
    return tuple(sorted(cases, key=lambda case: (-_gravity(case.gravest), -len(case.episodes))))


def _gravity(finding: Finding) -> int:
    return get_args(Severity).index(finding.severity)
