"""Keeping the staged rows and the list of deliveries in step, whatever fails."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import duckdb

from monitor.errors import MonitorError
from monitor.staging import Delivery, Failure, Position

# The `problem` of an empty row or a repeated header, until all sources are staged.
# Leaving them out with a WHERE would make DuckDB work out every value twice.
NOT_A_ROW = "''"


@contextmanager
def plain_errors(name: str) -> Iterator[None]:
    """Whatever a damaged or unreadable file raises, as an error that names the file."""
    try:
        yield
    except (OSError, EOFError, zlib.error, duckdb.Error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0][:200]
        raise MonitorError(f"{name} cannot be read: {reason.rstrip('.')}.") from None


@dataclass(frozen=True)
class Receipts:
    database: duckdb.DuckDBPyConnection
    deliveries: list[Delivery] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)

    @property
    def next_index(self) -> int:
        return len(self.deliveries)

    def deliver(self, delivery: Delivery) -> None:
        self.deliveries.append(delivery)

    def note(
        self,
        source: str,
        position: Position,
        *,
        inferred: tuple[str, ...] = (),
        deleted: tuple[str, ...] = (),
    ) -> None:
        """Move a source's position on, though it brought no rows."""
        self.deliver(Delivery(source, "appended", position, (), inferred, deleted))

    def fail(self, source: str, reason: str) -> None:
        self.failures.append(Failure(source, reason))
        self._discard_from(self.next_index)

    @contextmanager
    def attempt(self, source: str) -> Iterator[None]:
        """An error within is this source's failure, and stops no other."""
        try:
            with self.all_or_nothing(), plain_errors(source):
                yield
        except MonitorError as error:
            self.failures.append(Failure(source, str(error)))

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
