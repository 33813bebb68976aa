"""The weekly report: once for each calendar week, however the clocks change or runs are missed."""

from dataclasses import replace
from datetime import date, datetime

from monitor import pipeline
from monitor.alerts.messages import Message
from monitor.config import Settings
from monitor.job.files import replace_file
from monitor.notify.channels import channels_on
from monitor.store.alerts import RETIREMENTS, load_alerts
from monitor.store.database import open_store, transaction
from monitor.store.job_state import JobState, load_state, save_state
from monitor.store.outbox import enqueue


def week_due(settings: Settings, state: JobState, now: datetime) -> date | None:
    """The Monday that ended the latest week to report, unless it is done or fell due before us."""
    if not (weekly := settings.weekly_time):
        return None
    monday, due = weekly.latest(now, settings.zone)
    return monday if due > state.started and monday > (state.last_weekly or date.min) else None


def report_week(settings: Settings, ended: date, now: datetime) -> str:
    """Write the page and queue its summary. Returns the page's name."""
    from monitor import reports
    from monitor.store.notes import load_notes

    week = reports.Week(ended, settings.zone).previous
    name = f"weekly-{week}.html"
    with open_store(settings.database) as database:
        campaign = pipeline.read_campaign(database, settings, until=week.end)
        alerts, notes = load_alerts(database), load_notes(database)
        retired = RETIREMENTS.load(database)
        page = reports.report_page(
            campaign, week=week, alerts=alerts, notes=notes, retired=retired, now=now
        )
        lines = reports.weekly_summary(
            campaign, week=week, alerts=alerts, notes=notes, retired=retired
        )
        replace_file(settings.output / name, page.encode())
        message = Message(
            "weekly",
            title=f"Calibration report, {week}",
            lines=(*lines, f"The full report is {name}."),
            page=name,
        )
        with transaction(database):
            save_state(database, replace(load_state(database, now), last_weekly=ended))
            for channel in channels_on(settings):
                if channel.route(settings).weekly:
                    enqueue(database, channel.name, [message], now)
    return name
