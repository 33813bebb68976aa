"""How long each answer took."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import BREAK_SECONDS, Bools, Floats, Ints
from monitor.rules.chunks import NO_TIME, Chunk
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams

_MACHINE_SECONDS = 0.1  # rows closer than this were written together: a page, or an import


@dataclass(frozen=True, eq=False)
class Paces:
    """The answers that say something about pace, in time order."""

    chunk: Chunk
    seconds: Floats
    is_inferred: Bools  # from timestamps


class Stopwatch:
    """A page of answers counts once, and rows that a program wrote do not count."""

    def __init__(self, memory: Memory, raters: int) -> None:
        self._stamp = memory.array("stamp", raters, np.int64, NO_TIME)
        self._duration = memory.array("duration", raters)
        self._page = memory.array("page", raters, np.int64)  # answers on the latest one

    def read(self, chunk: Chunk) -> Paces:
        ratings = chunk.ratings
        seconds = np.full(len(chunk), np.nan) if ratings.duration is None else ratings.duration
        is_logged = is_known = seconds > 0
        if ratings.time is not None:
            seconds, is_known = self._with_timestamps(chunk, seconds, is_logged)
        if is_known.all():
            return Paces(chunk, seconds, ~is_logged)
        return Paces(chunk[is_known], seconds[is_known], ~is_logged[is_known])

    def _with_timestamps(
        self, chunk: Chunk, seconds: Floats, is_logged: Bools
    ) -> tuple[Floats, Bools]:
        streams, is_known = chunk.by_rater, is_logged.copy()
        stamp = np.asarray(chunk.ratings.time).view(np.int64).take(streams.order)
        before = streams.previous(stamp, self._stamp)
        gap, is_blank = stamp - before, np.minimum(stamp, before) == NO_TIME
        turns_page = (gap >= int(_MACHINE_SECONDS * 1e6)) | is_blank
        duration = seconds.take(streams.order)
        is_copy = (duration == streams.previous(duration, self._duration)) & ~turns_page
        is_known[streams.order[is_copy]] = False

        pages = np.flatnonzero(turns_page)
        answers = self._previous_pages(streams, pages)
        if is_logged.all():
            return seconds, is_known
        each, at = gap[pages] / 1e6 / answers, streams.order[pages]
        is_work = (each >= _MACHINE_SECONDS) & (each <= BREAK_SECONDS)
        usable = is_work & ~is_logged[at] & ~is_blank[pages]
        seconds = seconds.astype(float)
        seconds[at[usable]], is_known[at[usable]] = each[usable], True
        return seconds, is_known

    def _previous_pages(self, streams: Streams, pages: Ints) -> Ints:
        """For each page that begins, the length of the one before: its own is not yet known."""
        began = streams.firsts - self._page[streams.keys]
        opening, closing = np.searchsorted(pages, [streams.firsts, streams.lasts + 1])
        has_page = closing > opening
        answers = np.diff(pages, prepend=0)
        answers[opening[has_page]] = (pages[opening[has_page]] - began[has_page]).clip(1)
        began[has_page] = pages[closing[has_page] - 1]
        self._page[streams.keys] = streams.lasts + 1 - began
        return answers
