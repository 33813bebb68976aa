"""What has happened to a file since it was last read."""

import os
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from monitor.sources.text import Content
from monitor.staging import Position, Reading

# A file that has been still for this long is taken as finished, whatever its last line looks like.
SETTLED_SECONDS = 600
# A file that grew is verified by this much of its start and of its former end.
EDGE_BYTES = 2**20

Change = Literal["none", "touched", "grown", "rewritten"]


@dataclass(frozen=True)
class Mark:
    """A file's position: what it held, and where to carry on."""

    stat: Sequence[int] = ()
    size: int = 0
    checksum: int = 0
    edges: int = 0
    lines: int = 0  # line feeds
    offset: int = 0  # the byte after the last of them, or 0 where the file must be read whole
    waiting: bool = False  # a last record was held back
    provisional: str | None = None  # the id of a last record that had no line end
    columns: Sequence[str] = ()
    layout: dict[str, Any] | None = None
    platform: str | None = None
    convention: str | None = None

    def to_position(self) -> Position:
        return dict(vars(self))


@dataclass(frozen=True)
class Visit:
    """A file as it is found in one run."""

    content: Content
    before: Mark
    change: Change
    now: Mark  # measured before the rows are read, so that a change meanwhile shows next time
    live: bool
    is_finished: bool

    @classmethod
    def to(cls, path: Path, reading: Reading) -> Self:
        stat = path.stat()
        content = Content(path, stat.st_size, partial(reading.progress, str(path)))
        before = Mark(**reading.position(str(path)) or {})
        is_finished = not reading.live or time.time() - stat.st_mtime > SETTLED_SECONDS
        change = _change(before, content, stat, thorough=reading.thorough)
        if before.waiting and is_finished and change != "rewritten":
            change = "grown"
        now = before if change == "none" else replace(before, stat=_signature(stat))
        if reading.live and change in ("grown", "rewritten"):
            now = _measured(now, content, since=before if change == "grown" else Mark())
        return cls(content, before, change, now, reading.live, is_finished)

    @property
    def name(self) -> str:
        return str(self.content.path)

    @property
    def has_news(self) -> bool:
        return self.change in ("grown", "rewritten")

    @property
    def start(self) -> int:
        """The byte from which to read. After a vast addition, reading it all in place is faster."""
        is_vast = self.content.size - self.before.size > max(2**24, self.before.size / 2)
        return self.before.offset if self.change == "grown" and not is_vast else 0

    @property
    def stored_unended(self) -> str | None:
        """A file that was rewritten says nothing about how its old last line went on."""
        return self.before.provisional if self.change == "grown" else None

    def has_moved_on(self) -> bool:
        return _signature(self.content.path.stat()) != self.now.stat

    def was_overwritten(self) -> bool:
        """Whether the rows just read may be part old file and part new."""
        return self.live and self.has_moved_on() and not _has_edges(self.content, self.now)


def _signature(stat: os.stat_result) -> list[int]:
    return [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]


def _change(mark: Mark, content: Content, stat: os.stat_result, *, thorough: bool) -> Change:
    is_untouched = _signature(stat) == mark.stat
    if is_untouched and not thorough:
        return "none"
    if not mark.size or content.size < mark.size or not _has_edges(content, mark):
        return "rewritten"
    # Appending makes a file longer and leaves it the same file. Anything else may hide an edit.
    was_appended_to = content.size > mark.size and stat.st_ino == mark.stat[-1]
    is_trusted = was_appended_to and not thorough
    if not is_trusted and _checksum(content, 0, mark.size) != mark.checksum:
        return "rewritten"
    if content.size > mark.size:
        return "grown"
    return "none" if is_untouched else "touched"


def _measured(mark: Mark, content: Content, since: Mark) -> Mark:
    checksum, lines, offset, at = since.checksum, since.lines, 0, since.size
    for block in content.raw_blocks(at, content.size):
        checksum, lines = zlib.crc32(block, checksum), lines + block.count(b"\n")
        if (last := block.rfind(b"\n")) >= 0:
            offset = at + last + 1
        at += len(block)
    return replace(
        mark,
        size=content.size,
        checksum=checksum,
        edges=_edges(content, content.size),
        lines=lines,
        offset=0 if content.is_gzip or content.is_utf16 else offset or since.offset,
    )


def _has_edges(content: Content, mark: Mark) -> bool:
    return _edges(content, mark.size) == mark.edges


def _edges(content: Content, size: int) -> int:
    start = _checksum(content, 0, min(size, EDGE_BYTES))
    return _checksum(content, max(EDGE_BYTES, size - EDGE_BYTES), size, start)


def _checksum(content: Content, start: int, end: int, running: int = 0) -> int:
    """CRC-32, which can be carried on from where it stopped."""
    for block in content.raw_blocks(start, end):
        running = zlib.crc32(block, running)
    return running
