"""The last record of a file that may still be being written.

One that is plainly cut off waits. One that only lacks its line end is stored under an id, by which
it is withdrawn if more of it arrives.
"""

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from monitor.sources.growth import Mark, Visit
from monitor.sources.rows import UNCLOSED, OrderedRow, Row

R = TypeVar("R", Row, OrderedRow)

_NUMBER = re.compile(r"[\d.,]+")
_EPOCH_DIGITS = 10


@dataclass
class Tail:
    """Reads a file's new lines, and notes how they end."""

    visit: Visit
    start: int = 0
    first_line: int = 1
    has_lines: bool = True  # false for a workbook, Parquet or one JSON document
    waiting: bool = False
    provisional: str | None = None
    _is_confirmed: bool = False
    _spans_lines: bool = False
    _end: tuple[int, str] = (0, "\n")  # the last line's number and text

    @classmethod
    def of(cls, visit: Visit) -> Self:
        tail = cls(visit)
        tail.go_to(visit.start, visit.before.lines)
        return tail

    def go_to(self, offset: int, lines_above: int) -> None:
        """An offset of 0 stands for the whole file."""
        self.start, self.first_line = offset, lines_above + 1 if offset else 1

    def lines(self) -> Iterator[str]:
        """The lines to read. One that was stored unended, and has proved whole, is not repeated."""
        stored, (line, text) = self.visit.stored_unended, self._end
        for line, text in enumerate(self.visit.content.lines(self.start), self.first_line):
            if stored and _record_id(line, text) == stored:
                self._is_confirmed = True
                yield "\n" if self.start else text
            else:
                yield text
        self._end = line, text

    def guarded(
        self, rows: Iterable[R], looks_cut: Callable[[R], bool] = lambda row: False
    ) -> Iterator[R]:
        """The rows made from `lines()`, with the last record held back or given its id."""
        return self._guarded(rows, looks_cut) if self.visit.live else iter(rows)

    def _guarded(self, rows: Iterable[R], looks_cut: Callable[[R], bool]) -> Iterator[R]:
        last: list[R] = []
        for row in rows:
            if last and row.line != last[0].line:
                yield from last
                last.clear()
            last.append(row)
        if not last or not self._may_go_on(last[0]):
            yield from last
            return
        self._spans_lines = last[0].line <= self.visit.now.lines
        if not self.visit.is_finished and (last[0].problem or looks_cut(last[0])):
            self.waiting = True
        else:
            self.provisional = _record_id(*self._end)
            yield from (row._replace(record=self.provisional) for row in last)

    def _may_go_on(self, row: Row | OrderedRow) -> bool:
        line, text = self._end
        if row.problem == UNCLOSED:
            return not self.visit.is_finished or not text.endswith("\n")
        breaks = (
            sum(cell.count("\n") for cell in row.cells if cell)
            if isinstance(row, OrderedRow)
            else 0
        )
        return row.line + breaks >= line and not text.endswith("\n")

    @property
    def withdrawn(self) -> tuple[str, ...]:
        stored = self.visit.stored_unended
        return (stored,) if stored and not self._is_confirmed else ()

    @property
    def mark(self) -> Mark:
        (line, text), now, stored = self._end, self.visit.now, self.visit.stored_unended
        is_still_open = stored == _record_id(line, text) and not text.endswith("\n")
        # Going on from the last line feed would repeat rows that only carriage returns part.
        can_go_on = self.has_lines and not self._spans_lines and line <= now.lines + 1
        return replace(
            now,
            waiting=self.waiting,
            provisional=stored if is_still_open else self.provisional,
            offset=now.offset if can_go_on else 0,
        )


def is_stump(cell: str, others: Collection[str]) -> bool:
    """Whether a line's last cell is the mere start of what its column usually holds."""
    if cell in others or not others:
        return False
    shortest = min(map(len, others))
    if _NUMBER.fullmatch(cell) and all(map(_NUMBER.fullmatch, filter(None, others))):
        return len(cell) < shortest >= _EPOCH_DIGITS
    are_times = all(other[:1].isdigit() and ":" in other for other in others)
    return (are_times and len(cell) < shortest) or any(each.startswith(cell) for each in others)


def _record_id(line: int, text: str) -> str:
    digest = zlib.crc32(text.rstrip("\r\n").encode(errors="replace"))
    return f"line {line}, {digest:08x}"
