"""How long each answer took, and how long one usually takes."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Codebook, Floats, Ints
from monitor.rules.chunks import NO_TIME, Chunk
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams, between_looks
from monitor.stats.sequential import ticks

_MACHINE_SECONDS = 0.1  # rows closer than this were written together: a page, or an import
_BREAK_SECONDS = 600
_MOST_TYPES = 64  # later task types share one usual time
_FEWEST_ANSWERS, _ENOUGH_ANSWERS = 5, 60  # to learn a rater's usual time on a task type
_UNHURRIED = 0.9  # the quantile of raters whose pace shows that a task needs time
_REFLEX_SECONDS = 1.0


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
        ratings, streams = chunk.ratings, Streams.of_raters(chunk)
        logged = np.full(len(chunk), np.nan) if ratings.duration is None else ratings.duration
        seconds, is_inferred = logged, ~(logged > 0)
        is_known = ~is_inferred
        if ratings.time is not None:
            stamp = ratings.time.view(np.int64)[streams.order]
            before = streams.previous(stamp, self._stamp)
            gap = np.where((stamp == NO_TIME) | (before == NO_TIME), np.inf, (stamp - before) / 1e6)
            turns_page = gap >= _MACHINE_SECONDS
            pages = np.flatnonzero(turns_page)
            answers = self._previous_pages(streams, pages, needed=bool(is_inferred.any()))
            if answers is not None:
                each, at = gap[pages] / answers, streams.order[pages]
                usable = is_inferred[at] & (each >= _MACHINE_SECONDS) & (each <= _BREAK_SECONDS)
                seconds = logged.astype(float)
                seconds[at[usable]], is_known[at[usable]] = each[usable], True
            duration = logged[streams.order]
            is_copy = (duration == streams.previous(duration, self._duration)) & ~turns_page
            is_known[streams.order[is_copy]] = False
        if is_known.all():
            return Paces(chunk, seconds, is_inferred)
        return Paces(chunk[is_known], seconds[is_known], is_inferred[is_known])

    def _previous_pages(self, streams: Streams, pages: Ints, *, needed: bool) -> Ints | None:
        """For each page that begins, the length of the one before: its own is not yet known."""
        began = streams.firsts - self._page[streams.keys]
        opening, closing = (
            np.searchsorted(pages, each) for each in (streams.firsts, streams.lasts + 1)
        )
        has_page = closing > opening
        latest = began.copy()
        latest[has_page] = pages[closing[has_page] - 1]
        self._page[streams.keys] = streams.lasts + 1 - latest
        if not needed:
            return None
        before = np.roll(pages, 1)
        before[opening[has_page]] = began[has_page]
        return np.maximum(pages - before, 1)


class Limits:
    """The time under which an answer was too fast to have judged.

    It is a fraction of the clip or of the rater's own early pace on that task type. Without
    clips, the middle rater's pace counts too; and in case most of the panel rushes, so does an
    unhurried rater's, for answers that took under a second.
    """

    LONGEST_CLIP = 60.0  # a long recording can often be judged from its first seconds

    def __init__(self, memory: Memory, codebook: Codebook, fraction: float) -> None:
        shape = len(codebook.raters), min(len(codebook.task_types), _MOST_TYPES)
        self._fraction = fraction
        self._clock = memory.array("clock", 2, np.int64)
        self._n = memory.array("n", shape, np.int32)
        self._log_seconds = memory.array("log seconds", shape, np.int64)
        self._is_learnt = memory.array("is learnt", shape, bool)
        self._own = memory.array("own", shape, np.float32)
        self._panel = memory.array("panel", shape[1], np.float32)

    def of(self, paces: Paces) -> tuple[Floats, Bools]:
        """Each answer's limit, and whether it comes from the clip's length."""
        ratings, seconds = paces.chunk.ratings, paces.seconds
        task_type = np.minimum(ratings.task_type, _MOST_TYPES - 1)
        cells = ratings.rater.astype(np.intp) * self._n.shape[1] + task_type
        clip = ratings.clip_length
        limit = np.zeros(len(seconds))
        if clip is not None:
            limit = np.fmax(np.minimum(clip, self.LONGEST_CLIP) * self._fraction, limit)
        by_clip = limit.copy()
        for piece, is_due in between_looks(len(seconds), self._clock):
            if is_due:
                self._look(with_panel=clip is None)
            cell = cells[piece]
            usual = np.maximum(self._own, self._panel).take(cell)
            np.maximum(
                limit[piece],
                usual if clip is None else np.fmin(usual, clip[piece]),
                out=limit[piece],
            )
            if len(teaches := np.flatnonzero(~self._is_learnt.take(cell))):
                teaches = teaches[seconds[piece][teaches] >= limit[piece][teaches]]
                logs = ticks(np.log(np.minimum(seconds[piece][teaches], _BREAK_SECONDS)))
                np.add.at(self._n.reshape(-1), cell[teaches], np.int32(1))
                np.add.at(self._log_seconds.reshape(-1), cell[teaches], logs)
        return limit, limit == by_clip

    def _look(self, *, with_panel: bool) -> None:
        is_known = self._n >= _FEWEST_ANSWERS
        usual = np.exp(self._log_seconds / ticks(np.ones(1)) / np.maximum(self._n, 1))
        self._own[:] = usual * self._fraction * is_known
        self._is_learnt[:] = self._n >= _ENOUGH_ANSWERS
        if with_panel:
            unknown, spread = (~is_known).sum(axis=0), np.maximum(is_known.sum(axis=0) - 1, 0)
            ranks = unknown + np.array([spread // 2, np.ceil(spread * _UNHURRIED)], dtype=int)
            ordered = np.sort(self._own, axis=0)
            middle, unhurried = np.take_along_axis(ordered, ranks.clip(max=len(ordered) - 1), 0)
            self._panel[:] = np.maximum(middle, np.minimum(unhurried, _REFLEX_SECONDS))
