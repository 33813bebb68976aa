"""The calibration report."""

from collections.abc import Collection, Sequence
from datetime import datetime

from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement
from monitor.campaign import Campaign
from monitor.reports.briefing import Briefing
from monitor.reports.data_problems import group_rejections
from monitor.reports.period import describe_period
from monitor.reports.rendering import render
from monitor.reports.week import Week
from monitor.stats import reliability
from monitor.store.notes import Note


def report_page(
    campaign: Campaign,
    *,
    week: Week | None = None,
    alerts: Sequence[Alert] = (),
    notes: Sequence[Note] = (),
    retired: Collection[Retirement] = (),
    now: datetime,
) -> str:
    """The report on a week, or without one on the whole log.

    For a week, read the campaign up to that week's end. Its store must still be open.
    """
    briefing = Briefing.of(campaign, week, alerts, notes, retired)
    return render(
        "report.html",
        campaign.settings,
        campaign=campaign,
        briefing=briefing,
        week=briefing.week,
        period=describe_period(campaign, briefing.week, now),
        rejections=group_rejections(campaign.rejections),
        reliability=reliability,
        now=now,
    )
