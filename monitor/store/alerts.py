"""Alerts, and what people have asked for about them."""

from collections.abc import Iterable
from dataclasses import replace

from monitor.alerts import Alert, Silence
from monitor.alerts.lifecycle import Retirement
from monitor.store.database import Database
from monitor.store.documents import Documents

ALERTS = Documents("alerts", Alert, lambda alert: alert.id)
SILENCES = Documents("silences", Silence, lambda silence: (silence.target or "").casefold())
RETIREMENTS = Documents("retirements", Retirement, lambda each: each.rater.casefold())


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


def save_changes(database: Database, before: Iterable[Alert], after: Iterable[Alert]) -> bool:
    """Store the alerts that differ, and say whether there were any."""
    # By their documents, since a figure that is NaN equals nothing.
    stored = set(map(ALERTS.document, before))
    changed = [alert for alert in after if ALERTS.document(alert) not in stored]
    ALERTS.save(database, changed)
    return bool(changed)
