"""Keeping the staged rows and the list of deliveries in step, whatever fails."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from monitor.errors import MonitorError
from monitor.sources.table import Database
from monitor.staging import Delivery, Failure


@dataclass(frozen=True)
class Receipts:
    database: Database
    deliveries: list[Delivery] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    @property
    def next_index(self) -> int:
        return len(self.deliveries)

    def deliver(self, delivery: Delivery) -> None:
        self.deliveries.append(delivery)

    def fail(self, source: str, reason: str) -> None:
        self.failures.append(Failure(source, reason))
        self._discard_from(self.next_index)

    @contextmanager
    def attempt(self, source: str) -> Iterator[None]:
        """An error within is this source's failure, and stops no other."""
        try:
            with self.all_or_nothing():
                yield
        except MonitorError as error:
            self.fail(source, str(error))

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        first = self.next_index
        try:
            yield
        except Exception:
            self._discard_from(first)
            raise

    def _discard_from(self, index: int) -> None:
        del self.deliveries[index:]
        self.database.execute(f"DELETE FROM staged WHERE source >= {index}")
