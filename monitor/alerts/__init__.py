"""Findings -> open and closed alerts, and the messages that are due. Nothing here does I/O."""

from monitor.alerts.alert import Alert, Silence

__all__ = ["Alert", "Silence"]
