"""Telling the channels that runs fail or hang. It bypasses the outbox, which needs the database."""

from dataclasses import replace
from datetime import datetime, timedelta

from monitor.alerts.messages import Message
from monitor.config import Settings
from monitor.job.record import RunRecord, read_record, write_record
from monitor.job.watch import FAILURES_BEFORE_ALERT
from monitor.notify.channels import channels_on

# A few restarts in quick succession also leave runs unfinished, and are no cause for alarm.
KILLED_FOR = timedelta(minutes=30)
HUNG_FOR = timedelta(hours=1)


def raise_alarm_if_failing(record: RunRecord, settings: Settings, now: datetime) -> RunRecord:
    keeps_dying = record.unfinished >= FAILURES_BEFORE_ALERT and (
        now - (record.since or now) >= KILLED_FOR
    )
    if record.errors < FAILURES_BEFORE_ALERT and not keeps_dying:
        return record
    return _raise_alarm(
        f"The monitor has failed {record.unfinished:,} runs in a row",
        record.last_error or "They were killed before they finished. Is memory short?",
        record,
        settings,
        now,
    )


def raise_alarm_if_hung(settings: Settings, now: datetime) -> None:
    """For whoever is waiting on a run, since one that hangs cannot speak for itself."""
    record = read_record(settings.database)
    if record.running_since and now - record.running_since >= HUNG_FOR:
        title = "A run of the monitor has not finished in an hour"
        cause = "A source may have stopped answering. Stop that run."
        write_record(settings.database, _raise_alarm(title, cause, record, settings, now))


def _raise_alarm(
    title: str, cause: str, record: RunRecord, settings: Settings, now: datetime
) -> RunRecord:
    """Send the alarm wherever it is due, and note who has had it."""
    advice = "Ratings may be going unchecked. Try `monitor run --once` to see what happens."
    message = Message("notice", title=title, lines=(cause, advice), severity="critical")
    told = dict(record.told)
    for channel in channels_on(settings):
        is_due = channel.name not in told or now - told[channel.name] >= settings.repeat_after
        if is_due and channel.send_now(message, settings, now) is None:
            told[channel.name] = now
    return replace(record, told=told)


def sound_all_clear(record: RunRecord, settings: Settings, now: datetime) -> RunRecord:
    """The record after a run that finished. A channel that cannot be told now is told later."""
    message = Message("notice", title="The monitor is running again")
    still_to_tell = {
        channel.name: record.told[channel.name]
        for channel in channels_on(settings)
        if channel.name in record.told and channel.send_now(message, settings, now) is not None
    }
    return RunRecord(last_good=record.last_good, told=still_to_tell)
