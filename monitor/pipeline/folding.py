"""Judging a stored question at the cost of its new answers, by resuming from a checkpoint."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor import rules
from monitor.pipeline.assembly import Assembler, Stretch
from monitor.pipeline.questions import Question
from monitor.ratings import Ints, Ratings
from monitor.store.answers import flip_superseded
from monitor.store.checkpoints import (
    OWED,
    Checkpoint,
    discard_checkpoints,
    latest_checkpoint,
    save_checkpoint,
)
from monitor.store.memos import recall, remember

# The newest checkpoint stays this many answers back, so that slightly late rows fall after it.
LAG = 1_000
SPREAD = 8
CHECKPOINTS_AT_ONCE = 5  # the answers after the first are copied, so it is at most 4M back
# A changed answer further back than this is judged anew by the next thorough run, not by this one.
MOST_REFOLDED = 200_000


@dataclass(frozen=True)
class Fold:
    assembler: Assembler
    question: Question
    questions: int
    settings_digest: str

    def judge(self, *, changed_from: int) -> rules.Assessment:
        """`changed_from` is the first moment at which the answers differ from last time."""
        checkpoint, stretch = self._starting_point(changed_from)
        discard_checkpoints(self.assembler.database, self.question.key, after=checkpoint)
        moments = stretch.stored["moment"]
        start = int(np.searchsorted(moments, checkpoint.moment)) if checkpoint else 0
        for cut in _cuts(moments, start):
            state = self._assess(stretch.ratings[:cut], start, checkpoint).state
            checkpoint, start = self._checkpoint(stretch, cut, state, checkpoint), cut
            save_checkpoint(self.assembler.database, checkpoint)
        return self._assess(stretch.ratings, start, checkpoint)

    def _starting_point(self, changed_from: int) -> tuple[Checkpoint | None, Stretch]:
        database = self.assembler.database
        checkpoint = self._latest(until=changed_from)
        stretch = self._load(checkpoint)
        changed = np.flatnonzero(stretch.ratings.superseded != stretch.stored["superseded"])
        if not len(changed):
            return checkpoint, stretch
        flip_superseded(database, stretch.stored["row"][changed])

        first_change = int(stretch.stored["moment"][changed[0]])
        if checkpoint is None or first_change >= checkpoint.moment:
            return checkpoint, stretch
        earlier = self._latest(until=first_change)
        if self.question.answers - (earlier.answers if earlier else 0) <= MOST_REFOLDED:
            return earlier, self._load(earlier)
        remember(database, OWED, min(first_change, recall(database, OWED) or first_change))
        return checkpoint, stretch

    def _latest(self, *, until: int) -> Checkpoint | None:
        database, key = self.assembler.database, self.question.key
        return latest_checkpoint(database, key, self._meaning(), until=until)

    def _load(self, after: Checkpoint | None) -> Stretch:
        extra = ["moment", "row", "superseded"]
        return self.assembler.stretch(self.question, after=after, extra=extra)

    def _assess(self, ratings: Ratings, start: int, after: Checkpoint | None) -> rules.Assessment:
        settings = self.assembler.settings
        if after is None:
            return rules.assess(ratings, settings, questions=self.questions)
        context = np.flatnonzero(np.isin(ratings.item[:start], ratings.item[start:], kind="table"))
        rows = np.concatenate([context, np.arange(start, len(ratings))])
        resume = rules.Resume(after.state, len(context))
        return rules.assess(ratings[rows], settings, questions=self.questions, resume=resume)

    def _checkpoint(
        self, stretch: Stretch, cut: int, state: bytes, previous: Checkpoint | None
    ) -> Checkpoint:
        folded = stretch.ratings[:cut]
        raters = max(folded.rater.max() + 1, len(previous.raters) if previous else 0)
        task_types = max(folded.task_type.max() + 1, len(previous.task_types) if previous else 0)
        return Checkpoint(
            self.question.key,
            self._meaning(),
            moment=int(stretch.stored["moment"][cut]),
            answers=self.question.answers - (len(stretch.ratings) - cut),
            raters=stretch.rater_keys[:raters],
            task_types=stretch.task_type_keys[:task_types],
            state=state,
        )

    def _meaning(self) -> str:
        question = self.question
        parts = question.scale, question.optional_columns, question.gold_answers, self.questions
        return hashlib.sha256(repr((parts, self.settings_digest)).encode()).hexdigest()


def _cuts(moments: Ints, start: int) -> Iterator[int]:
    """Where to save checkpoints: ever closer to the end, and never inside one moment."""
    lags = [LAG * SPREAD**step for step in reversed(range(CHECKPOINTS_AT_ONCE))]
    for row in [len(moments) - lag for lag in lags if lag < len(moments)]:
        cut = int(np.searchsorted(moments, moments[row]))
        if cut - start >= LAG:
            start = cut
            yield cut
