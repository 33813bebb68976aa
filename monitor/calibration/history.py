"""What a running campaign knows that its ratings do not."""

from dataclasses import dataclass
from pathlib import Path

from monitor.alerts import Alert
from monitor.store.alerts import RETIREMENTS, load_alerts
from monitor.store.database import open_store
from monitor.store.notes import Note, load_notes


@dataclass(frozen=True)
class History:
    notes: tuple[Note, ...] = ()
    alerts: tuple[Alert, ...] = ()
    retired: tuple[str, ...] = ()  # raters


def load_history(path: Path) -> History:
    """Empty where the campaign has not been run yet."""
    if not path.exists():
        return History()
    with open_store(path) as database:
        retired = tuple(each.rater for each in RETIREMENTS.load(database))
        return History(load_notes(database), load_alerts(database), retired)
