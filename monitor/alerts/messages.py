"""Which messages a channel is due, given the alerts and what it has already been told."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from monitor.alerts.alert import Alert
from monitor.findings import Severity

Purpose = Literal["alert", "digest", "reminder", "closure", "notice", "weekly"]

# More messages of one purpose than this, in one run, are sent as a single one.
MOST_SEPARATE_MESSAGES = 3


@dataclass(frozen=True)
class Message:
    """News of some alerts as they stood at the time, or else a title and a few lines."""

    purpose: Purpose
    alerts: tuple[Alert, ...] = ()
    related: tuple[Alert, ...] = ()  # open ones on the same raters, which were announced earlier
    title: str = ""
    lines: tuple[str, ...] = ()
    severity: Severity = "info"  # of a message with no alerts
    page: str | None = None  # a file in the output folder that goes with it

    @property
    def is_announcement(self) -> bool:
        return self.purpose in ("alert", "digest")


@dataclass(frozen=True)
class Mention:
    """When a channel was last told that an alert is open. Forgotten once it hears of the end."""

    channel: str
    alert: str
    at: datetime


def announcements(
    alerts: Sequence[Alert], told: Collection[str], *, fresh: Collection[str], first_look: bool
) -> list[Message]:
    """Open alerts that the channel has not heard of, and episodes that came and went unseen.

    `fresh` holds the ids of the alerts that this run made.
    """
    news = [each for each in alerts if each.id in fresh or (each.is_open and each.id not in told)]
    groups = _by_rater(news)
    urgent = [group for group in groups if any(alert.is_open for alert in group)]
    is_backlog = first_look or any(alert.id not in fresh for alert in news)
    if len(urgent) > MOST_SEPARATE_MESSAGES or (is_backlog and len(groups) > 1):
        return [Message("digest", tuple(news))]
    over = tuple(alert for group in groups if group not in urgent for alert in group)
    known = _known_to_be_open(alerts, told)
    messages = [Message("alert", group, _on_same_raters(group, known)) for group in urgent]
    return [*messages, Message("digest", over)] if over else messages


def reminders(
    alerts: Sequence[Alert], told: Mapping[str, datetime], now: datetime, repeat_after: timedelta
) -> list[Message]:
    """A rater's unacknowledged alerts are repeated together, as soon as one of them is due."""
    firing = [alert for alert in alerts if alert.state == "firing" and alert.id in told]
    due = [
        group
        for group in _by_rater(firing)
        if any(now - told[alert.id] >= repeat_after for alert in group)
    ]
    return _few("reminder", due)


def closures(alerts: Sequence[Alert], told: Collection[str]) -> list[Message]:
    ended = [alert for alert in alerts if not alert.is_open and alert.id in told]
    known = _known_to_be_open(alerts, told)
    return [
        replace(message, related=_on_same_raters(message.alerts, known))
        for message in _few("closure", _by_rater(ended))
    ]


def _known_to_be_open(alerts: Sequence[Alert], told: Collection[str]) -> list[Alert]:
    return [alert for alert in alerts if alert.is_open and alert.id in told]


def _on_same_raters(group: Sequence[Alert], others: Sequence[Alert]) -> tuple[Alert, ...]:
    raters = {rater for alert in group for rater in alert.finding.raters}
    return tuple(alert for alert in others if raters.intersection(alert.finding.raters))


def _few(purpose: Purpose, groups: list[tuple[Alert, ...]]) -> list[Message]:
    if len(groups) > MOST_SEPARATE_MESSAGES:
        groups = [tuple(alert for group in groups for alert in group)]
    return [Message(purpose, group) for group in groups]


def _by_rater(alerts: Sequence[Alert]) -> list[tuple[Alert, ...]]:
    """An alert on several raters goes with the one of them who is named most often."""
    named = Counter(rater for alert in alerts for rater in alert.finding.raters)
    groups: dict[tuple[str | None, str], list[Alert]] = defaultdict(list)
    for alert in alerts:
        rater = max(alert.finding.raters, key=named.__getitem__, default=None)
        groups[rater, "" if rater else alert.finding.rule].append(alert)
    return [tuple(group) for group in groups.values()]
