"""Figures -> charts and pages, through templates/."""

from monitor.reports.live import alert_page, status_page
from monitor.reports.period import has_weeks, latest_week
from monitor.reports.picture import alert_chart
from monitor.reports.rendering import render
from monitor.reports.report import report_page
from monitor.reports.sheets import rater_sheets
from monitor.reports.summary import weekly_summary
from monitor.reports.week import Week

__all__ = [
    "Week",
    "alert_chart",
    "alert_page",
    "has_weeks",
    "latest_week",
    "rater_sheets",
    "render",
    "report_page",
    "status_page",
    "weekly_summary",
]
