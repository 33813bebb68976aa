"""The job: the same run for `monitor run`, cron and tests, safe to kill at any point."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from monitor.errors import MonitorError, plainly
from monitor.job import steps, weekly
from monitor.job.alarm import raise_alarm_if_failing, raise_alarm_if_hung, sound_all_clear
from monitor.job.courier import Courier
from monitor.job.outcome import Outcome, conclude
from monitor.job.record import BusyError, read_record, run_lock, write_record
from monitor.job.rules_file import Rules, RulesFile
from monitor.notify import secrets
from monitor.notify.errors import DeliveryError
from monitor.store.job_state import Rows

_LONGEST_ERROR = 600


class Job:
    def __init__(
        self, rules_file: Path, clock: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self.rules_file = RulesFile(rules_file)
        self._clock = clock

    def run(self, *, eager: bool = True) -> Outcome:
        """Raises only if the run cannot begin. An eager run does not wait out its own back-off."""
        rules = self.rules_file.read()
        try:
            with run_lock(rules.settings.database):
                outcome = self._run_on_record(rules, eager)
        except BusyError:
            raise_alarm_if_hung(rules.settings, self._clock())
            raise
        return _with_heartbeat(outcome)

    def _run_on_record(self, rules: Rules, eager: bool) -> Outcome:
        """The run is counted as unfinished before it starts, so that a killed one counts too."""
        settings, now = rules.settings, self._clock()
        before = read_record(settings.database)
        if before.running_since:
            before = raise_alarm_if_failing(before, settings, now)
        record = replace(before, unfinished=before.unfinished + 1, since=before.since or now)
        write_record(settings.database, replace(record, running_since=now))
        try:
            outcome = self._work(rules, now, eager, redo_pages=before.unfinished > 0)
        except Exception as error:
            reason = explain(error)
            outcome = Outcome(settings, is_good=False, problems=(reason,))
            record = replace(
                record, running_since=None, errors=record.errors + 1, last_error=reason
            )
            record = raise_alarm_if_failing(record, settings, now)
        else:
            record = sound_all_clear(read_record(settings.database), settings, now)
            record = replace(record, last_good=now) if outcome.is_good else record
        write_record(settings.database, record)
        return outcome

    def _work(self, rules: Rules, now: datetime, eager: bool, *, redo_pages: bool) -> Outcome:
        rules, rows, first = self._take_in(rules, now, redo_pages)
        settings, courier = rules.settings, Courier(rules.settings, self._clock)
        is_unsettled = _publish(first, courier, now, eager)
        ended = weekly.week_due(settings, first.state, now)
        weekly_page = weekly.report_week(settings, ended, now) if ended else None
        last, is_unsettled = first, is_unsettled or weekly_page is not None
        while is_unsettled:  # ends, since the courier tries each message only once
            last = steps.look_again(rules, now)
            is_unsettled = _publish(last, courier, now, eager)
        mistake = [f"{rules.mistake} Kept the last good rules."] if rules.mistake else []
        return conclude(
            settings,
            rows,
            replace(last, overview=last.overview or first.overview),
            new_alerts=len(first.fresh),
            sent=courier.sent,
            weekly_page=weekly_page,
            remarks=[*mistake, *courier.remarks],
            now=self._clock(),
        )

    def _take_in(
        self, rules: Rules, now: datetime, redo_pages: bool
    ) -> tuple[Rules, Rows, steps.Standing]:
        """Rules can be well formed and still not fit the log. Those are a broken edit too."""
        try:
            taken = steps.take_in(rules, now, redo_pages=redo_pages)
        except MonitorError as error:
            old = self.rules_file.last_good(error)
            if (
                not old
                or old.text == rules.text
                or old.settings.database != rules.settings.database
            ):
                raise
            return old, *steps.take_in(old, now, redo_pages=redo_pages)
        self.rules_file.remember(rules)
        return rules, *taken


def explain(error: Exception) -> str:
    """Any error as a line or two with no secret in it."""
    return secrets.scrub(plainly(error))[:_LONGEST_ERROR]


def _publish(standing: steps.Standing, courier: Courier, now: datetime, eager: bool) -> bool:
    """Pages first, since messages link to them. A page that fails holds back no message."""
    try:
        steps.write_pages(standing, now)
    finally:
        has_tried = courier.deliver(standing.waiting, eager=eager)
    return has_tried


def _with_heartbeat(outcome: Outcome) -> Outcome:
    if not outcome.is_good or not secrets.is_set(secrets.HEARTBEAT_URL):
        return outcome
    from monitor.notify.webhook import ping_heartbeat

    try:
        ping_heartbeat()
    except DeliveryError as error:
        return replace(outcome, problems=(*outcome.problems, f"The heartbeat failed. {error}"))
    return outcome
