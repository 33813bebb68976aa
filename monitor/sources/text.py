"""A file's bytes, unzipped where they are gzip, and its lines as text."""

import codecs
import gzip
import io
import math
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from monitor.errors import MonitorError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

MAX_LINE_BYTES = 32 * 2**20

_BLOCK_BYTES = 2**20
_HEAD_BYTES = 2**16
_UTF16_LINE_FEEDS = {codecs.BOM_UTF16_LE: b"\n\0", codecs.BOM_UTF16_BE: b"\0\n"}


@dataclass(frozen=True)
class Content:
    """A file up to the size that it had when it was found, however it grows while it is read."""

    path: Path
    size: int
    progress: Callable[[float], None] = lambda share_done: None

    def raw_blocks(self, start: int, end: int) -> Iterator[bytes]:
        """The bytes as they are on disk."""
        for at in range(start, end, _BLOCK_BYTES):
            yield self._raw(at, min(end, at + _BLOCK_BYTES))

    def blocks(self, start: int = 0, size: int = _BLOCK_BYTES) -> Iterator[bytes]:
        """The bytes unzipped, and UTF-16 as UTF-8, so that a line feed is always one byte."""
        blocks = self._unzipped(start, size)
        if self.is_utf16:
            decode = codecs.getincrementaldecoder("utf-16")().decode
            blocks = (decode(block).encode() for block in blocks)
        try:
            yield from blocks
        except UnicodeDecodeError:
            raise _not_text(self.path) from None

    def texts(
        self,
        start: int = 0,
        size: int = _BLOCK_BYTES,
        *,
        ending: bytes = b"\n",
        longest: int = MAX_LINE_BYTES,
    ) -> Iterator[str]:
        """The blocks as text. Each stops at an `ending`, so that no character is cut in two."""
        return (str(match) for match in self._decoded(start, size, ending, longest))

    def lines(self, start: int = 0, size: int = _BLOCK_BYTES) -> Iterator[str]:
        """Each line from the byte `start` on, with its line end."""
        for text in self.texts(start, size):
            yield from io.StringIO(text, newline="")

    def first_lines(self) -> Iterator[str]:
        """The lines, for a reader who will stop early."""
        return self.lines(size=_HEAD_BYTES)

    def count_lines(self) -> int:
        """Up to the last that holds anything."""
        feeds, last = 0, b""
        for last in self.blocks():
            feeds += last.count(b"\n")
        return feeds - last.count(b"\n", len(last.rstrip(b"\r\n"))) + 1

    def in_utf8(self, scratch: Path) -> "Content":
        """The file as DuckDB can read it: itself, or else a copy."""
        first = next(self._decoded(0, _HEAD_BYTES, b"\n", MAX_LINE_BYTES))
        if first.encoding == "utf_8" and not self.is_utf16:
            return self
        with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
            copy.writelines(text.encode() for text in self.texts())
            return Content(Path(copy.name), copy.tell())

    @cached_property
    def head(self) -> bytes:
        return next(self.blocks(size=_HEAD_BYTES), b"")

    @cached_property
    def is_gzip(self) -> bool:
        return self._raw(0, 2) == b"\x1f\x8b"

    @property
    def is_utf16(self) -> bool:
        return self._line_feed != b"\n"

    @property
    def is_ended(self) -> bool:
        """Whether nothing can be missing from the last line. A gzip file has its own checksum."""
        return self.is_gzip or self._raw(max(self.size - 2, 0), self.size).endswith(self._line_feed)

    @cached_property
    def _line_feed(self) -> bytes:
        mark = next(self._unzipped(0, 4), b"")  # UTF-32's begins as UTF-16's does.
        return b"\n" if mark == codecs.BOM_UTF32_LE else _UTF16_LINE_FEEDS.get(mark[:2], b"\n")

    def _raw(self, start: int, end: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)

    def _unzipped(self, start: int, size: int) -> Iterator[bytes]:
        left = math.inf if self.is_gzip else self.size - start
        with self.path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if self.is_gzip else raw
            file.seek(start)
            while block := file.read(int(min(size, left))):
                left -= len(block)
                if self.size > 8 * _BLOCK_BYTES and size == _BLOCK_BYTES:
                    self.progress(min(1, raw.tell() / self.size))
                yield block

    def _decoded(
        self, start: int, size: int, ending: bytes, longest: int
    ) -> Iterator["CharsetMatch"]:
        rest = bytearray()
        for block in self.blocks(start, size):
            # A carriage return at the very end may be the first half of a Windows line end.
            if end := max(block.rfind(ending), block.rfind(b"\r", 0, -1)) + 1:
                yield _decode(bytes(rest) + block[:end], self.path)
                rest.clear()
            rest += block[end:]
            if len(rest) > longest:
                raise MonitorError(
                    f"{self.path} has a line of more than {longest >> 20} MB, which is the limit."
                )
        if rest:
            yield _decode(bytes(rest), self.path)


@lru_cache(maxsize=2)  # A file's first lines are read several times in a row.
def _decode(data: bytes, path: Path) -> "CharsetMatch":
    from charset_normalizer import from_bytes  # An idle run decodes nothing.

    # The library rates text as prose, which short rows are not. So it gets more room for "mess",
    # and no say between two readings that both pass.
    matches = from_bytes(
        data, cp_isolation=["utf_8", "cp1252"], threshold=0.7, preemptive_behaviour=False
    )
    if not matches:
        raise _not_text(path)
    return max(matches, key=lambda match: match.encoding == "utf_8")


def _not_text(path: Path) -> MonitorError:
    return MonitorError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
