"""Alerts, and what people have asked for about them."""

from dataclasses import replace

from monitor.alerts import Alert, Silence
from monitor.store.database import Database
from monitor.store.documents import Documents

ALERTS = Documents("alerts", Alert, lambda alert: alert.id)
SILENCES = Documents("silences", Silence, lambda silence: (silence.target or "").casefold())


def load_alerts(database: Database) -> tuple[Alert, ...]:
    """Every alert so far, oldest first, with the end of the longest silence that covers it."""
    silences = SILENCES.load(database)
    return tuple(
        replace(
            alert,
            silenced_until=max((s.until for s in silences if s.covers(alert)), default=None),
        )
        for alert in ALERTS.load(database)
    )
