"""The ratings on either side of a note, and what they say of one rater or of the team."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from monitor.calibration.effects.comparison import Comparison, Period, compare
from monitor.calibration.panel import (
    Yardstick,
    leanings,
    mean_of_peers,
    share_alike,
    sum_of_others,
)
from monitor.ratings import NO_GOLD, Bools, Floats, Ints, Ratings, find_superseded
from monitor.stats.codes import combined

_SPELL = 10  # a rater's answers this close together share a mood, so count for less


@dataclass(frozen=True)
class Stretches:
    """Answers that were redone after the note still count before it."""

    ratings: Ratings
    is_after: Bools

    @classmethod
    def around(cls, ratings: Ratings, rows: Ints, note_row: int) -> "Stretches":
        chosen = ratings[rows]
        latest = ~find_superseded(chosen.rater, combined(chosen.item, rows >= note_row))
        return cls(chosen[latest], rows[latest] >= note_row)

    @cached_property
    def yardstick(self) -> Yardstick:
        return Yardstick.of(self.ratings.codebook.scale)

    @cached_property
    def item(self) -> Ints:
        """An item before the note and after it counts as two, since the panel may have moved."""
        return combined(self.ratings.item, self.is_after)

    @property
    def scores(self) -> Floats:
        by_label = self.yardstick.scores
        return np.full(len(self.item), np.nan) if by_label is None else by_label[self.ratings.label]

    def accuracy(self, is_peer: Bools | None = None) -> Floats:
        """Whether each answer matches gold, or else the share of peers who gave it too."""
        classes, gold = self.yardstick.classes, self.ratings.gold
        answer = classes[self.ratings.label]
        alike = share_alike(self.item, answer, is_peer)
        return alike if gold is None else np.where(gold == NO_GOLD, alike, answer == classes[gold])

    def of_team(self, value: Floats) -> Comparison | None:
        """Everyone's mean, on one mix of raters and task types."""
        stratum = combined(self.ratings.rater, self.ratings.task_type)
        return compare(value, stratum, self.is_after, self.item)

    def of_rater(self, value: Floats, own: Bools) -> Comparison | None:
        """One rater's mean, on one mix of task types."""
        spell = np.arange(np.count_nonzero(own)) // _SPELL
        return compare(value[own], self.ratings.task_type[own], self.is_after[own], spell)

    def against_peers(self, value: Floats, own: Bools, is_peer: Bools) -> Comparison | None:
        """One rater's mean less the peers': on the same item, or else the same task type."""
        is_peer = is_peer & ~np.isnan(value)
        rater, kind = self.ratings.rater, combined(self.ratings.task_type, self.is_after)
        raters = len(self.ratings.codebook.raters)
        leaning = leanings(rater[is_peer], kind[is_peer], value[is_peer], raters, at_least=2)
        aligned = value - leaning[rater]
        on_item, on_kind = (mean_of_peers(each, aligned, is_peer) for each in (self.item, kind))
        found = self.of_rater(value - np.where(np.isnan(on_item), on_kind, on_item), own)
        if found is None:
            return None

        # The ratings compared with a task type's mean all share that mean's own error.
        unpaired = own & np.isnan(on_item) & ~np.isnan(value - on_kind)
        sharing, peers = np.bincount(kind, unpaired)[kind], sum_of_others(kind, is_peer)
        error = np.where(unpaired, sharing / np.maximum(peers, 1), 0) * aligned[is_peer].var()

        def widened(period: Period, rows: Bools) -> Period:
            n = int(np.count_nonzero(own & rows & ~np.isnan(value)))
            return replace(period, variance=period.variance + float(error[rows].sum()) / n**2)

        return Comparison(
            widened(found.before, ~self.is_after), widened(found.after, self.is_after)
        )
