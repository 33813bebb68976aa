"""The last record of a file that may still be being written.

One that is plainly cut off waits. One that only lacks its line end is stored under an id, by which
it is withdrawn if more of it arrives.
"""

import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from monitor.sources.growth import Mark, Visit
from monitor.sources.rows import UNCLOSED, Row, Spooled

R = TypeVar("R", Row, Spooled)

_NUMBER = re.compile(r"[\d.,]+")


@dataclass
class Tail:
    """Reads a file's new lines, and notes how they end."""

    visit: Visit
    waiting: bool = False
    provisional: str | None = None
    _is_confirmed: bool = False
    _spans_lines: bool = False
    _end: tuple[int, str] = (0, "\n")  # the last line's number and text

    def lines(self) -> Iterator[str]:
        """The lines to read. One that was stored unended, and has proved whole, is not repeated."""
        visit, stored = self.visit, self._stored
        line, text = self._end
        for line, text in enumerate(visit.content.lines(visit.start), visit.first_line):
            if stored and _record_id(line, text) == stored:
                self._is_confirmed = True
                yield "\n" if visit.start else text
            else:
                yield text
        self._end = line, text

    def guarded(self, rows: Iterable[R], looks_cut: Callable[[R], bool]) -> Iterator[R]:
        """The rows made from `lines()`, with the last record held back or given its id."""
        if not self.visit.live:
            yield from rows
            return
        last: list[R] = []
        for row in rows:
            if last and row.line != last[0].line:
                yield from last
                last.clear()
            last.append(row)
        line, text = self._end
        if last and (last[0].problem == UNCLOSED or not text.endswith("\n")):
            self._spans_lines = last[0].line != line or text.endswith("\n")
            if self._spans_lines and last[0].problem != UNCLOSED and '"' not in text:
                self._spans_lines = False  # What lacks its end is no record, or is stored already.
            else:
                self.judge(line, text, is_cut=bool(last[0].problem) or looks_cut(last[0]))
                last = [row._replace(record=self.provisional) for row in last if not self.waiting]
        yield from last

    def judge(self, line: int, text: str, *, is_cut: bool) -> None:
        self.waiting = is_cut and not self.visit.is_finished
        self.provisional = None if self.waiting else _record_id(line, text)

    @property
    def withdrawn(self) -> tuple[str, ...]:
        return (self._stored,) if self._stored and not self._is_confirmed else ()

    @property
    def mark(self) -> Mark:
        line, text = self._end
        is_still_open = self._stored == _record_id(line, text) and not text.endswith("\n")
        # Going on from the last line feed would repeat rows that only carriage returns part.
        can_go_on = not self._spans_lines and line <= self.visit.now.lines + 1
        return replace(
            self.visit.now,
            waiting=self.waiting,
            provisional=self._stored if is_still_open else self.provisional,
            offset=self.visit.now.offset if can_go_on else 0,
        )

    @property
    def _stored(self) -> str | None:
        """A file that was rewritten says nothing about how its old last line went on."""
        return self.visit.before.provisional if self.visit.change == "grown" else None


def is_stump(cell: str, others: Collection[str]) -> bool:
    """Whether a line's last cell is the mere start of what its column usually holds."""
    if cell in others or not others:
        return False
    lengths = set(map(len, others))
    if _NUMBER.fullmatch(cell) and all(map(_NUMBER.fullmatch, filter(None, others))):
        return len(lengths) == 1 and len(cell) < min(lengths) > 8  # as epoch times are
    is_dated = all(other[:1].isdigit() for other in others)
    return any(other.startswith(cell) for other in others) or (
        is_dated and len(cell) < min(lengths)
    )


def _record_id(line: int, text: str) -> str:
    digest = zlib.crc32(text.rstrip("\r\n").encode(errors="replace"))
    return f"line {line}, {digest:08x}"
