"""A message in words, the same for every channel: who, how far apart, since when, what to do."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from monitor.alerts import Alert
from monitor.alerts.alert import OWN_KINDS
from monitor.alerts.messages import Message, Purpose
from monitor.config import Settings
from monitor.config.operation import SEVERITIES
from monitor.findings import Moment, Severity
from monitor.notify.channel import ALERT_PAGE
from monitor.reports.phrases import instant
from monitor.wording import coefficient, counted, listed

MOST_CASES = 3
MOST_ENTRIES = 8
MOST_EXAMPLES = 3
LONGEST_EXAMPLES = 60
MOST_NAMES = 30

Tone = Severity | Literal["good"]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


@dataclass(frozen=True)
class Entry:
    """One alert in a message."""

    summary: str
    next_step: str
    details: str  # small print


@dataclass(frozen=True)
class Text:
    """Plain single lines, which each channel escapes in its own way."""

    campaign: str
    title: str
    tone: Tone
    entries: tuple[Entry, ...]
    lines: tuple[str, ...]
    footer: str
    link: str | None

    def __str__(self) -> str:
        entries = [
            "\n".join(filter(None, (entry.summary, entry.next_step, entry.details)))
            for entry in self.entries
        ]
        parts = self.title, *entries, "\n".join(self.lines), self.footer, self.link
        return "\n\n".join(filter(None, parts))


def compose(message: Message, settings: Settings) -> Text:
    alerts = _by_urgency(message.alerts)
    page = message.page or (ALERT_PAGE if alerts else None)
    lines = (*message.lines, *_the_rest(alerts[MOST_ENTRIES:]), *_earlier(message.related))
    return Text(
        campaign=_one_line(settings.name),
        title=_one_line(message.title or _title(message, alerts)),
        tone=_tone(alerts) if alerts else message.severity,
        entries=tuple(_entries(message, alerts[:MOST_ENTRIES], settings)),
        lines=tuple(map(_one_line, lines)),
        footer=_one_line(" · ".join([settings.name, *_how_to_acknowledge(alerts)])),
        link=f"{settings.pages_url}/{page}" if settings.pages_url and page else None,
    )


def _by_urgency(alerts: Sequence[Alert]) -> list[Alert]:
    """Open before closed and grave before mild, but with each rater's alerts side by side."""
    ranked = sorted(
        alerts, key=lambda alert: (not alert.is_open, -SEVERITIES.index(alert.finding.severity))
    )
    order = list(dict.fromkeys(alert.finding.raters for alert in ranked))
    return sorted(ranked, key=lambda alert: (not alert.is_open, order.index(alert.finding.raters)))


def _title(message: Message, alerts: list[Alert]) -> str:
    still_open = [alert for alert in alerts if alert.is_open]
    if message.purpose == "digest" and not still_open:
        return f"{counted(len(alerts), 'alert')} came and went: {_who(alerts)}"
    if message.purpose == "digest":
        return f"{counted(len(still_open), 'open alert')}: {_who(still_open)}"
    if not still_open:
        is_resolved = all(alert.state == "resolved" for alert in alerts)
        return f"{'Resolved' if is_resolved else 'Closed'}: {_who_and_what(alerts)}"
    prefix = "Still open: " if message.purpose == "reminder" else ""
    return prefix + _who_and_what(still_open)


def _who(alerts: Sequence[Alert], limit: int = 3) -> str:
    names = (name for alert in alerts for name in alert.finding.raters or [alert.finding.diagnosis])
    return listed(list(dict.fromkeys(names)), limit)


def _who_and_what(alerts: Sequence[Alert]) -> str:
    """Each diagnosis stays with those whom it is about: 'ann (rushing); ann and bo (copying)'."""
    diagnoses: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for alert in alerts:
        diagnoses[alert.finding.raters][alert.finding.diagnosis] = None
    cases = []
    for raters, found in diagnoses.items():
        what = ", ".join(found)
        cases.append(f"{listed(raters, 3)} ({what})" if raters else what[:1].upper() + what[1:])
    more = len(cases) - MOST_CASES
    return "; ".join(cases[:MOST_CASES] + ([f"{more:,} more"] if more > 0 else []))


def _tone(alerts: list[Alert]) -> Tone:
    if alerts[0].is_open:
        return alerts[0].finding.severity
    return "good" if all(alert.state == "resolved" for alert in alerts) else "info"


def _entries(message: Message, alerts: list[Alert], settings: Settings) -> Iterator[Entry]:
    """Advice that several alerts share is given once."""
    advised = set()
    for alert in alerts:
        finding = alert.finding
        summary = finding.summary if alert.is_open else f"Was: {finding.summary}"
        advice = f"Next: {finding.next_step}" if alert.is_open else alert.why_closed
        details = " · ".join(_details(alert, settings, message.purpose))
        yield Entry(*map(_one_line, (summary, "" if advice in advised else advice, details)))
        advised.add(advice)


def _details(alert: Alert, settings: Settings, purpose: Purpose) -> Iterator[str]:
    finding = alert.finding
    is_from_ratings = finding.kind not in OWN_KINDS
    yield f"Since {'about ' if is_from_ratings else ''}{_when(finding.onset, settings)}"
    if finding.ended:
        yield f"ended {_when(finding.ended, settings)}"
    if purpose == "reminder" and is_from_ratings:
        yield f"figures as of {_when(finding.fired, settings)}"
    if finding.question:
        yield f"question {finding.question}"
    if alert.is_open and purpose == "alert":  # the rest leave the particulars to the page
        if size := finding.size:
            value, low, high = map(coefficient, (size.value, size.low, size.high))
            yield f"{size.measure} {value} ({low} to {high})"
        if finding.examples:
            few = ", ".join(finding.examples[:MOST_EXAMPLES])
            yield f"for example {few if len(few) <= LONGEST_EXAMPLES else finding.examples[0]}"
    yield f"{finding.rule} {alert.id}"


def _when(moment: Moment, settings: Settings) -> str:
    return instant(moment.time, settings.zone) if moment.time else f"rating {moment.rating:,}"


def _the_rest(alerts: list[Alert]) -> list[str]:
    if not alerts:
        return []
    return [f"And {len(alerts):,} more, on {_who(alerts, MOST_NAMES)}. All are in {ALERT_PAGE}."]


def _earlier(related: Sequence[Alert]) -> list[str]:
    return [f"Still open: {_who_and_what(related)}."] if related else []


def _how_to_acknowledge(alerts: list[Alert]) -> list[str]:
    ids = [alert.id for alert in alerts if alert.state == "firing"]
    targets = " ".join(ids) if len(ids) <= MOST_ENTRIES else "--all"
    return [f"To stop reminders: monitor ack {targets}"] if ids else []


def _one_line(text: str) -> str:
    return _CONTROL.sub(" ", text)
