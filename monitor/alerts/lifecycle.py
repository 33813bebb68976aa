"""Bringing stored alerts into line with what the rules now find.

The rules recompute every episode from the ratings, so late or replaced rows can move an episode
or remove it. Alerts are therefore matched to episodes by identity and order, never by figures.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count

from monitor.alerts.alert import OWN_KINDS, Alert, Closure, Identity, identity
from monitor.findings import Finding, Moment

# With no digit an id never turns into a number, and with no vowel it never spells a word.
_ID_LETTERS = "bcdfghjkmnpqrstvwxz"


@dataclass(frozen=True)
class Retirement:
    rater: str
    at: datetime


def follow_episodes(
    alerts: Sequence[Alert],
    episodes: Iterable[Finding],
    *,
    rules: Collection[str],
    retired: Collection[Retirement],
    now: datetime,
) -> tuple[Alert, ...]:
    """The alerts after a new look at the ratings. `episodes` is all of them, in order of firing."""
    histories: dict[Identity, list[Finding]] = defaultdict(list)
    for episode in episodes:
        if not has_left(episode, retired):
            histories[identity(episode)].append(episode)
    latest = {identity(alert.finding): alert for alert in alerts}
    untold = [
        episode for key, history in histories.items() for episode in _new(history, latest.get(key))
    ]
    followed = [
        _follow(alert, histories[identity(alert.finding)], rules, now)
        if alert.is_open and alert.finding.kind not in OWN_KINDS
        else alert
        for alert in retire(alerts, retired, now)
    ]
    return (*followed, *_open(untold, alerts, now))


def follow_conditions(
    alerts: Sequence[Alert], conditions: Iterable[Finding], *, rules: Collection[str], now: datetime
) -> tuple[Alert, ...]:
    """The alerts after a look at the monitor itself. `conditions` is what is wrong right now."""
    unmatched = {identity(condition): condition for condition in conditions}
    followed = []
    for alert in alerts:
        old = alert.finding
        if not alert.is_open or old.kind not in OWN_KINDS:
            followed.append(alert)
        elif condition := unmatched.pop(identity(old), None):
            latest = replace(condition, onset=old.onset, fired=old.fired)
            followed.append(replace(alert, finding=latest))
        else:
            is_watched = old.kind == "health" or old.rule in rules
            followed.append(_close(alert, "recovered" if is_watched else "rule removed", now))
    return (*followed, *_open(unmatched.values(), alerts, now))


def retire(
    alerts: Sequence[Alert], retired: Collection[Retirement], now: datetime
) -> tuple[Alert, ...]:
    return tuple(
        _close(alert, "retired", now)
        if alert.is_open and has_left(alert.finding, retired)
        else alert
        for alert in alerts
    )


def _follow(alert: Alert, history: list[Finding], rules: Collection[str], now: datetime) -> Alert:
    last = history[-1] if history else None
    if last and last.ended is None:
        return replace(alert, finding=last)
    if last and last.ended and not _precedes(last.ended, alert.finding.fired):
        return _close(replace(alert, finding=last), "recovered", now)
    return _close(alert, "withdrawn" if alert.finding.rule in rules else "rule removed", now)


def _new(history: list[Finding], latest: Alert | None) -> list[Finding]:
    """The episodes of one identity that no alert stands for."""
    if latest is None:
        return history
    if latest.is_open:
        return []
    known = latest.finding.ended or latest.finding.fired
    return [each for each in history if each.ended is None or _precedes(known, each.fired)]


def _precedes(first: Moment, second: Moment) -> bool:
    # Late rows renumber the ratings after them, but leave their times alone.
    if first.time and second.time and first.time != second.time:
        return first.time < second.time
    return first.rating < second.rating


def has_left(finding: Finding, retired: Collection[Retirement]) -> bool:
    """A pair is gone with either of its raters, and a larger group only with all of them."""
    names = {each.rater.casefold() for each in retired}
    gone = [rater.casefold() in names for rater in finding.raters]
    return any(gone) if len(gone) <= 2 else all(gone)


def _close(alert: Alert, closure: Closure, now: datetime) -> Alert:
    return replace(alert, closed=now, closure=closure)


def _open(findings: Iterable[Finding], earlier: Sequence[Alert], now: datetime) -> Iterator[Alert]:
    taken = {alert.id for alert in earlier}
    for finding in findings:
        candidates = (_short_id((identity(finding), attempt)) for attempt in count())
        alert = Alert(next(each for each in candidates if each not in taken), finding, now)
        taken.add(alert.id)
        yield _close(alert, "recovered", now) if finding.ended else alert


def _short_id(seed: object) -> str:
    digest = hashlib.sha256(ascii(seed).encode()).digest()
    return "".join(_ID_LETTERS[byte % len(_ID_LETTERS)] for byte in digest[:5])
