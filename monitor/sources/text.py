"""A file's bytes, unzipped where they are gzip, and its lines as text."""

import codecs
import gzip
import io
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from monitor.errors import MonitorError

MAX_LINE_BYTES = 32 * 2**20

_BLOCK_BYTES = 2**20
_HEAD_BYTES = 2**16
_UTF16_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Content:
    """A file up to the size that it had when it was found, however it grows while it is read."""

    path: Path
    size: int
    progress: Callable[[float], None] = lambda share_done: None

    @cached_property
    def is_gzip(self) -> bool:
        return self.bytes_between(0, 2) == b"\x1f\x8b"

    @cached_property
    def head(self) -> bytes:
        return next(self.chunks(size=_HEAD_BYTES), b"")

    @property
    def is_utf16(self) -> bool:
        return self.head[:2] in _UTF16_MARKS

    def bytes_between(self, start: int, end: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)

    def blocks(self, start: int, end: int) -> Iterator[bytes]:
        """The bytes as they are on disk."""
        for at in range(start, end, _BLOCK_BYTES):
            yield self.bytes_between(at, min(end, at + _BLOCK_BYTES))

    @property
    def is_ended(self) -> bool:
        """Whether nothing can be missing from the last line. A gzip file has its own checksum."""
        return self.is_gzip or self.bytes_between(max(self.size - 1, 0), self.size) == b"\n"

    def count_lines(self) -> int:
        """Up to the last that holds anything."""
        feeds, last = 0, b""
        for last in self.chunks():
            feeds += last.count(b"\n")
        return feeds - last.count(b"\n", len(last.rstrip(b"\r\n"))) + 1

    def chunks(self, start: int = 0, size: int = _BLOCK_BYTES) -> Iterator[bytes]:
        left = math.inf if self.is_gzip else self.size - start
        with self.path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if self.is_gzip else raw
            file.seek(start)
            while chunk := file.read(int(min(size, left))):
                left -= len(chunk)
                if self.size > 8 * _BLOCK_BYTES and size == _BLOCK_BYTES:
                    self.progress(min(1, raw.tell() / self.size))
                yield chunk

    def lines(self, start: int = 0, *, block: int = _BLOCK_BYTES) -> Iterator[str]:
        """Each line from the byte `start` on, with its line end."""
        is_small = not start and len(self.head) < _HEAD_BYTES
        for text in self._small_texts if is_small else self.texts(start, block=block):
            yield from io.StringIO(text, newline="")

    @cached_property
    def _small_texts(self) -> list[str]:
        return list(self.texts())

    def first_lines(self) -> Iterator[str]:
        """The lines, for a reader who will stop early."""
        return self.lines(block=_HEAD_BYTES)

    def texts(
        self, start: int = 0, *, block: int = _BLOCK_BYTES, longest: int = MAX_LINE_BYTES
    ) -> Iterator[str]:
        """Blocks of whole lines, so that no character is cut in two."""
        mark = self.head[:2] if self.is_utf16 else b""
        feed, back = (end.encode(_UTF16_MARKS.get(mark, "ascii")) for end in "\n\r")
        rest = bytearray()
        for chunk in self.chunks(start or len(mark), block):
            # A carriage return at the very end may be the first half of a Windows line end.
            last = max(chunk.rfind(feed), chunk.rfind(back, 0, -1))
            if last >= 0:
                end = last + len(feed) - last % len(feed)
                yield self._decode(mark + rest + chunk[:end])
                rest = bytearray(chunk[end:])
            else:
                rest += chunk
            if len(rest) > longest:
                raise MonitorError(
                    f"{self.path} has a line of more than {longest >> 20} MB, which is the limit."
                )
        if rest := rest[: len(rest) - len(rest) % len(feed)]:
            yield self._decode(mark + rest)

    def _decode(self, data: bytes) -> str:
        from charset_normalizer import from_bytes  # An idle run decodes nothing.

        encodings = ["utf_8", "utf_16", "cp1252"]
        match = from_bytes(data, cp_isolation=encodings, preemptive_behaviour=False).best()
        if match is None:
            raise MonitorError(
                f"{self.path} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
            )
        return str(match)
