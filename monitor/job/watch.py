"""The monitor watching itself: what is wrong with its feed, its rules and its channels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from monitor.alerts.outbox import Envelope
from monitor.config.rules import StaleRule
from monitor.findings import Finding, Moment
from monitor.job.rules_file import Rules
from monitor.notify.secrets import scrub
from monitor.staging import Failure
from monitor.store.job_state import JobState, Rows
from monitor.wording import counted, percent

DELIVERY = "delivery"  # the rule of an alert on a channel, whose name is the subject
FAILURES_BEFORE_ALERT = 3  # a file that is being written can fail a run or two

ROWS_TO_JUDGE = 50
FEWEST_REJECTS = 10
JUMP = 0.10  # above the usual share of rejected rows


def note_intake(
    state: JobState, rows: Rows, failures: Sequence[Failure], now: datetime
) -> JobState:
    state = replace(
        state,
        last_arrival=now if rows.total > rows.rejected else state.last_arrival,
        failures=tuple(replace(each, reason=scrub(each.reason)) for each in failures),
        failing_runs=min(state.failing_runs + 1, FAILURES_BEFORE_ALERT) if failures else 0,
    )
    recent = state.recent_rows + rows
    if recent.total < ROWS_TO_JUDGE and recent.rejected < FEWEST_REJECTS:
        return replace(state, recent_rows=recent)
    is_high = recent.rejected_share > state.usual_rows.rejected_share + JUMP
    if is_high and (state.jump or recent.rejected >= FEWEST_REJECTS):
        return replace(state, recent_rows=Rows(), jump=recent)
    return replace(state, recent_rows=Rows(), usual_rows=state.usual_rows + recent, jump=None)


def note_totals(state: JobState, ratings: int, rejected: int) -> JobState:
    """A jump in rejected rows is also over once most of them have been mended."""
    is_mended = state.jump and state.rejected - rejected > state.jump.rejected / 2
    return replace(
        state, ratings=ratings, rejected=rejected, jump=None if is_mended else state.jump
    )


def conditions(
    rules: Rules, state: JobState, waiting: Sequence[Envelope], now: datetime
) -> list[Finding]:
    """What is wrong right now, as findings, so that it is announced and resolved like the rest."""
    moment = Moment(state.ratings, now)
    blank = Finding(
        "", "health", "warning", None, "", (), (), "", "", "", None, moment, moment, None
    )
    return [
        *_stale_feed(blank, rules, state, now),
        *_unreadable_sources(blank, state),
        *_rejected_rows(blank, state),
        *_broken_rules(blank, rules),
        *_stuck_channels(blank, waiting, now),
    ]


def describe_failures(failures: Sequence[Failure]) -> str:
    others = len(failures) - 1
    more = f" {counted(others, 'other source')} cannot be read either." if others else ""
    return " ".join(failures[0].reason.split()) + more


def _stale_feed(blank: Finding, rules: Rules, state: JobState, now: datetime) -> Iterator[Finding]:
    """By when ratings arrived, not by their own times, which a log may lack or bring late."""
    settings, since = rules.settings, state.last_arrival or state.started
    quiet = settings.working_time.between(since, now, settings.zone)
    for name, rule in settings.rules.items():
        if isinstance(rule, StaleRule) and quiet >= rule.after:
            working = " of working time" if settings.working_hours else ""
            yield replace(
                blank,
                rule=name,
                kind="stale",
                severity=rule.severity,
                diagnosis="no new ratings",
                summary=f"No new ratings have arrived for over {_span(rule.after)}{working}.",
                next_step="Check that people are rating and that the export still runs.",
                onset=Moment(state.ratings, since),
            )


def _unreadable_sources(blank: Finding, state: JobState) -> Iterator[Finding]:
    if state.failing_runs >= FAILURES_BEFORE_ALERT:
        yield replace(
            blank,
            rule="sources",
            severity="critical",
            diagnosis="unreadable source",
            summary=describe_failures(state.failures),
            next_step="Mend it, or take it out of `sources`. Its stored ratings are kept.",
        )


def _rejected_rows(blank: Finding, state: JobState) -> Iterator[Finding]:
    if jump := state.jump:
        usual = state.usual_rows
        before = f", against {percent(usual.rejected_share)} before" if usual.total else ""
        yield replace(
            blank,
            rule="rejected-rows",
            diagnosis="rejected rows",
            summary=f"{jump.rejected:,} of the latest {jump.total:,} rows were rejected "
            f"({percent(jump.rejected_share)}){before}.",
            next_step="`monitor status` gives the reasons. Has the export's format changed?",
        )


def _broken_rules(blank: Finding, rules: Rules) -> Iterator[Finding]:
    if rules.mistake:
        yield replace(
            blank,
            rule="rules-file",
            diagnosis="broken rules file",
            summary=f"{rules.mistake} The last good rules are still in use.",
            next_step="Correct the file. The next run reads it again.",
        )


def _stuck_channels(
    blank: Finding, waiting: Sequence[Envelope], now: datetime
) -> Iterator[Finding]:
    for envelope in waiting:
        if envelope.setback and envelope.is_stuck(now):
            yield replace(
                blank,
                rule=DELIVERY,
                severity="critical",
                subject=envelope.channel,
                diagnosis=f"{envelope.channel} is failing",
                summary=f"Messages are not reaching {envelope.channel}. {envelope.setback.reason}",
                next_step="Mend it and try `monitor notify-test`. Its messages are kept meanwhile.",
            )


def _span(span: timedelta) -> str:
    seconds = round(span.total_seconds())
    if seconds % 60:
        return counted(seconds, "second")
    return counted(seconds // 60, "minute") if seconds % 3600 else counted(seconds // 3600, "hour")
