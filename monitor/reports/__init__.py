"""Figures -> charts and pages, through templates/."""

from monitor.reports.rendering import render
from monitor.reports.week import Week

__all__ = ["Week", "render"]
