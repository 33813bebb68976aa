"""Findings and alerts for tests that need no log."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from monitor.alerts import Alert
from monitor.findings import Finding, Moment, Size

NOW = datetime(2026, 4, 7, 9, tzinfo=UTC)
HOUR = timedelta(hours=1)


def moment(rating):
    return Moment(rating, NOW + timedelta(seconds=rating))


def finding(rater="ann", rule="rater-gap", *, fired=100, ended=None, **changes):
    usual = Finding(
        rule=rule,
        kind="gap",
        severity="critical",
        question=None,
        subject=rater,
        raters=(rater,),
        task_types=("ultimate",),
        diagnosis="lenient",
        summary=f"{rater} says present on 81 of 151, and the others on 96 of 306.",
        next_step="Go through the examples together.",
        size=Size(0.22, 0.1, 0.34, "difference in present rate"),
        onset=moment(fired // 2),
        fired=moment(fired),
        ended=ended and moment(ended),
        examples=("clip_1", "clip_2"),
    )
    return replace(usual, **changes)


def alert(rater="ann", rule="rater-gap", **changes):
    return Alert(f"{rater[:12]}/{rule}", finding(rater, rule, **changes), NOW)


def resolved(open_alert):
    return replace(open_alert, closed=NOW + HOUR, closure="recovered")
