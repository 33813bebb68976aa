"""Cutting a huge CSV file, between rows, into files that each begin with its header."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from monitor.config import Settings
from monitor.sources.delimited import Delimited, sniff
from monitor.sources.records import is_json
from monitor.sources.text import Content

PART_LINES = 4_000_000
PART_BYTES = 2**30

_CSV_NAME = re.compile(r"\.[ct]sv(\.gz)?$", re.IGNORECASE)
_PARTS_THAT_FIT = 1.5  # in memory, staged at once
_WITNESSES = 20  # so many lines that are each a sound row do not lie inside one quoted value


class Part(NamedTuple):
    path: Path
    lines_skipped: int  # between the header and its first row


@dataclass(frozen=True)
class HugeFile:
    file: Delimited
    header: bytes  # with any lines above it
    part_bytes: int

    @classmethod
    def recognise(cls, content: Content, settings: Settings) -> Self | None:
        if not _CSV_NAME.search(content.path.name) or is_json(content):
            return None
        first_lines = content.head.splitlines(keepends=True)[:-1]
        line_bytes = len(content.head) // (len(first_lines) + 1)
        part_bytes = min(PART_BYTES, PART_LINES * line_bytes)
        if content.size <= _PARTS_THAT_FIT * part_bytes:
            return None
        file = sniff(content, settings)
        if file is None or len(first_lines) < file.header_line:
            return None
        return cls(file, b"".join(first_lines[: file.header_line]), part_bytes)

    def parts(self, scratch: Path) -> Iterator[Part]:
        """Each overwrites the last, which is several times as fast as writing a new file."""
        original, lines = self.file.content.path, 0
        path = scratch / original.parent.name / original.name  # either name may be the rater's
        path.parent.mkdir(exist_ok=True)
        path.touch()
        for number, blocks in groupby(self._numbered_blocks(), key=itemgetter(0)):
            part = Part(path, lines_skipped=max(lines - self.file.header_line, 0))
            with path.open("r+b") as copy:
                copy.write(self.header if number else b"")
                for _, block in blocks:
                    copy.write(block)
                    lines += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
                copy.truncate()
            yield part

    def _numbered_blocks(self) -> Iterator[tuple[int, bytes]]:
        """The file's bytes, with the number of the part that they belong to."""
        number = filled = 0
        for block in _read_once(self.file.content):
            if filled >= self.part_bytes and (cut := self._end_of_rows(block)):
                yield number, block[:cut]
                number, filled, block = number + 1, 0, block[cut:]
            filled += len(block)
            yield number, block

    def _end_of_rows(self, block: bytes) -> int | None:
        """Where the block's last whole line ends, if a row surely ends there."""
        pieces = block.rsplit(b"\n", _WITNESSES + 1)
        lines = [line.decode(errors="replace") + "\n" for line in pieces[1:-1]]
        rows = self.file.rows(lines, self.file.header_line + 1, finished=True)
        sound = sum(not row.problem for row in rows)
        return len(block) - len(pieces[-1]) if sound == _WITNESSES else None


def _read_once(content: Content) -> Iterator[bytes]:
    """The blocks, let go by the system's cache once read, so that it need not grow by gigabytes."""
    with content.path.open("rb") as file:
        read = 0
        for block in content.blocks():
            read += len(block)
            if hasattr(os, "posix_fadvise"):
                os.posix_fadvise(file.fileno(), 0, read, os.POSIX_FADV_DONTNEED)
            yield block
