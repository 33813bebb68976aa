"""The time under which an answer was too fast to have judged."""

import numpy as np

from monitor.ratings import BREAK_SECONDS, Bools, Codebook, Floats, Ints
from monitor.rules.measures.looks import between_looks
from monitor.rules.measures.pace import Paces
from monitor.rules.memory import Memory
from monitor.stats.sequential import TICKS_PER_NAT, ticks

_LONGEST_CLIP = 60.0  # a long recording can often be judged from its first seconds
_MOST_TYPES = 64  # later task types share one usual time
_FEWEST_ANSWERS, _ENOUGH_ANSWERS = 5, 60  # to learn a rater's usual time on a task type
_UNHURRIED = 0.9  # the quantile of raters whose pace shows that a task needs time
_REFLEX_SECONDS = 1.0
_HURRIED_SECONDS = 1.5  # a middle rater as fast as this may be rushing too


class Limits:
    """A fraction of the clip, or of the rater's own early pace on that task type.

    Without clips, the middle rater's pace counts too; and in case most of the panel rushes, so does
    an unhurried rater's, for answers that took under a second.
    """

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
            limit = np.fmax(np.minimum(clip, _LONGEST_CLIP) * self._fraction, limit)
        by_clip = limit.copy()
        for piece, is_due in between_looks(len(seconds), self._clock):
            if is_due:
                self._look(with_panel=clip is None)
            own = self._own.take(cells[piece])
            limit[piece] = np.fmax(limit[piece], own if clip is None else np.fmin(own, clip[piece]))
            self._learn(cells[piece], seconds[piece], limit[piece])
            if clip is None:
                limit[piece] = np.maximum(limit[piece], self._panel.take(task_type[piece]))
        return limit, limit == by_clip

    def _learn(self, cell: Ints, seconds: Floats, limit: Floats) -> None:
        if len(early := np.flatnonzero(~self._is_learnt.take(cell))):
            teaches = early[seconds[early] >= limit[early]]
            logs = ticks(np.log(np.minimum(seconds[teaches], BREAK_SECONDS)))
            np.add.at(self._n.reshape(-1), cell[teaches], np.int32(1))
            np.add.at(self._log_seconds.reshape(-1), cell[teaches], logs)

    def _look(self, *, with_panel: bool) -> None:
        is_known = self._n >= _FEWEST_ANSWERS
        usual = np.exp(self._log_seconds / TICKS_PER_NAT / np.maximum(self._n, 1))
        self._own[:] = usual * self._fraction * is_known
        self._is_learnt[:] = self._n >= _ENOUGH_ANSWERS
        if with_panel:
            unknown, spread = (~is_known).sum(axis=0), np.maximum(is_known.sum(axis=0) - 1, 0)
            ranks = unknown + np.array([spread // 2, np.ceil(spread * _UNHURRIED)], dtype=int)
            ordered = np.sort(self._own, axis=0)
            middle, unhurried = np.take_along_axis(ordered, ranks.clip(max=len(ordered) - 1), 0)
            is_hurried = middle < _HURRIED_SECONDS * self._fraction
            self._panel[:] = np.maximum(middle, np.minimum(unhurried, _REFLEX_SECONDS) * is_hurried)
