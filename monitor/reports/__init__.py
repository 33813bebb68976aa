"""Figures -> charts and pages, through templates/."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from monitor.reports.live import alert_page as alert_page
    from monitor.reports.live import status_page as status_page
    from monitor.reports.period import has_weeks as has_weeks
    from monitor.reports.period import latest_week as latest_week
    from monitor.reports.picture import alert_chart as alert_chart
    from monitor.reports.rendering import render as render
    from monitor.reports.report import report_page as report_page
    from monitor.reports.sheets import rater_sheets as rater_sheets
    from monitor.reports.summary import weekly_summary as weekly_summary
    from monitor.reports.week import Week as Week

_MODULES = {
    "Week": "week",
    "alert_chart": "picture",
    "alert_page": "live",
    "has_weeks": "period",
    "latest_week": "period",
    "rater_sheets": "sheets",
    "render": "rendering",
    "report_page": "report",
    "status_page": "live",
    "weekly_summary": "summary",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a run's status page does not wait for the weekly report.
    if name in _MODULES:
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
