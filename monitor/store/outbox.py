"""Messages that wait to be sent, and what each channel has been told."""

from collections.abc import Iterable
from datetime import datetime

from monitor.alerts.messages import Mention, Message
from monitor.alerts.outbox import Envelope, Thread
from monitor.store.alerts import SILENCES
from monitor.store.database import Database
from monitor.store.documents import Documents

OUTBOX = Documents("outbox", Envelope, lambda envelope: envelope.id)
MENTIONS = Documents("mentions", Mention, lambda mention: f"{mention.channel} {mention.alert}")
THREADS = Documents("threads", Thread, lambda thread: thread.alert)


def enqueue(database: Database, channel: str, messages: Iterable[Message], now: datetime) -> None:
    OUTBOX.save(database, [Envelope.sealing(each, channel, now) for each in messages])


def load_waiting(database: Database, now: datetime) -> tuple[Envelope, ...]:
    """Undelivered messages, oldest first, less those whose alerts have since been silenced."""
    silences = [silence for silence in SILENCES.load(database) if now < silence.until]

    def is_silenced(message: Message) -> bool:
        covered = [any(silence.covers(alert) for silence in silences) for alert in message.alerts]
        return bool(covered) and all(covered)

    return tuple(each for each in OUTBOX.load(database) if not is_silenced(each.message))
