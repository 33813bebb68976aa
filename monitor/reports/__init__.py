"""Figures -> charts and pages, through templates/."""

from monitor.reports.live import alert_page, status_page
from monitor.reports.rendering import render
from monitor.reports.week import Week

__all__ = ["Week", "alert_page", "render", "status_page"]
