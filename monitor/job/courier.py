"""Emptying the outbox: send, then record. A crash in between repeats a message, and loses none."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from monitor.alerts.outbox import Envelope, Setback
from monitor.config import Settings
from monitor.job.parcels import pack
from monitor.notify.channel import Parcel, Receipt
from monitor.notify.channels import Channel, channels_on
from monitor.store.database import open_store, transaction
from monitor.store.outbox import OUTBOX, THREADS


class Courier:
    """Each channel has its own thread, so that one that hangs holds up no other."""

    def __init__(self, settings: Settings, clock: Callable[[], datetime]) -> None:
        self._settings = settings
        self._clock = clock
        self._one_at_a_time = threading.Lock()  # at the store, and at drawing charts
        self._failed: set[str] = set()
        self.sent: list[Envelope] = []
        self.remarks: list[str] = []

    def deliver(self, waiting: Sequence[Envelope], *, eager: bool) -> bool:
        """Says whether anything was tried."""
        with ThreadPoolExecutor() as pool:
            rounds = [
                pool.submit(self._work_through, channel, queue, eager)
                for channel in channels_on(self._settings)
                if (queue := [each for each in waiting if each.channel == channel.name])
            ]
        return sum(each.result() for each in rounds) > 0

    def _work_through(self, channel: Channel, queue: list[Envelope], eager: bool) -> int:
        attempts = 0
        for envelope in queue:
            left: Envelope | None = envelope
            if envelope.id not in self._failed and envelope.is_due(self._clock(), eager=eager):
                attempts += 1
                left = self._attempt(channel, envelope)
            if left and left.holds_up_the_rest:
                break
        return attempts

    def _attempt(self, channel: Channel, envelope: Envelope) -> Envelope | None:
        """The envelope as it now stands in the outbox, if it is still there."""
        with self._one_at_a_time:
            parcel = (
                pack(envelope, self._settings, self.remarks.append)
                if channel.takes_files
                else Parcel(envelope)
            )
        result = channel.attempt(parcel, self._settings)
        with self._one_at_a_time:
            if isinstance(result, Setback):
                return self._record_setback(envelope, result)
            self._record_receipt(envelope, result)
            return None

    def _record_receipt(self, envelope: Envelope, receipt: Receipt) -> None:
        with open_store(self._settings.database) as database, transaction(database):
            OUTBOX.delete(database, [envelope])
            THREADS.save(database, receipt.threads)
        self.sent.append(envelope)
        self.remarks += receipt.remarks

    def _record_setback(self, envelope: Envelope, setback: Setback) -> Envelope | None:
        self._failed.add(envelope.id)
        failed = envelope.failed(setback, self._clock())
        with open_store(self._settings.database) as database:
            if not failed.is_hopeless(self._clock()):
                OUTBOX.save(database, [failed])
                return failed
            OUTBOX.delete(database, [failed])
        self.remarks.append(f"Gave up on a message to {envelope.channel}. {setback.reason}")
        return None
