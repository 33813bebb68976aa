"""What a run did, in a few lines."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from monitor.alerts.outbox import Envelope
from monitor.config import Settings
from monitor.job.health import backlogs
from monitor.job.steps import Standing
from monitor.job.watch import FAILURES_BEFORE_ALERT, describe_failures
from monitor.notify import secrets
from monitor.notify.channels import channels_on
from monitor.store.job_state import Rows
from monitor.wording import counted, listed


@dataclass(frozen=True)
class Outcome:
    settings: Settings
    is_good: bool
    summary: str = ""
    problems: tuple[str, ...] = ()
    retry_at: datetime | None = None  # when an undelivered message should next be tried


def conclude(
    settings: Settings,
    rows: Rows,
    standing: Standing,
    *,
    new_alerts: int,
    sent: Sequence[Envelope],
    weekly_page: str | None,
    remarks: Sequence[str],
    now: datetime,
) -> Outcome:
    """Trouble that may pass by itself is reported, but does not make the run a bad one."""
    state = standing.state
    live = {channel.name for channel in channels_on(settings)}
    waiting = [envelope for envelope in standing.waiting if envelope.channel in live]
    is_blind = state.failing_runs >= (FAILURES_BEFORE_ALERT if state.ratings else 1)
    is_mute = any(envelope.is_stuck(now) for envelope in waiting)
    failures = [describe_failures(state.failures)] if state.failures else []
    sentences = [_on_ratings(rows, state.ratings), _on_alerts(standing, new_alerts)]
    sentences += _on_output(settings, standing, sent, weekly_page)
    if new_alerts and not live:
        sentences.append(f"No channel is on: set {secrets.SLACK_WEBHOOK_URL} for Slack.")
    retries = [each.retry_at for each in waiting if each.retry_at and each.retry_at > now]
    return Outcome(
        settings,
        is_good=not is_blind and not is_mute,
        summary=" ".join(sentences),
        problems=(*failures, *map(str, backlogs(waiting)), *remarks),
        retry_at=min(retries, default=None),
    )


def _on_ratings(rows: Rows, in_all: int) -> str:
    new = rows.total - rows.rejected
    rejected = f" {counted(rows.rejected, 'row')} rejected." if rows.rejected else ""
    return (
        f"{counted(new, 'new rating') if new else 'No new ratings'}, {in_all:,} in all.{rejected}"
    )


def _on_alerts(standing: Standing, new: int) -> str:
    still_open = sum(alert.is_open for alert in standing.alerts)
    if new:
        return f"{counted(new, 'new alert')}, {still_open:,} open."
    return f"{counted(still_open, 'open alert')}." if still_open else "No open alerts."


def _on_output(
    settings: Settings, standing: Standing, sent: Sequence[Envelope], weekly_page: str | None
) -> Iterator[str]:
    if standing.overview:
        yield f"Wrote the pages in {settings.output}."
    if weekly_page:
        yield f"Wrote {settings.output / weekly_page}."
    if totals := sorted(Counter(envelope.channel for envelope in sent).items()):
        counts = [counted(number, "message") + f" to {channel}" for channel, number in totals]
        yield f"Sent {listed(counts)}."
