"""How answers on anchors and gold compare with the same rater's earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from monitor.ratings import NO_GOLD, Bools, Codebook, Floats, Ints, Ratings, Scale
from monitor.rules.chunks import Chunk
from monitor.rules.measures.kappas import is_weighted
from monitor.rules.measures.pairs import by_item_and_rater
from monitor.rules.measures.rolling import watched_rates
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams
from monitor.stats.codes import compact, find_runs

_LATEST_ANSWERS = 4  # on the same item
_FEWEST_GOLD, _FIRST_GOLD = 8, 40  # a rater's answers on items with the same right answer
_USUAL_WEIGHT = 2  # their usual answer counts as this many of their colleagues' on the item

Source = Literal["anchors", "gold"]


@dataclass(frozen=True)
class Changes:
    """In one score, in time order. A whole step is from absent to present, or half a scale."""

    source: Source
    score: int
    position: Ints
    since_lately: Floats
    since_first: Floats
    news: Floats  # the share of a lasting change that `since_lately` shows

    def __getitem__(self, chosen: Bools) -> Self:
        names = ("position", "since_lately", "since_first", "news")
        return replace(self, **{name: getattr(self, name)[chosen] for name in names})


def scores_of(scale: Scale) -> tuple[tuple[str, ...], Ints, float]:
    """What can move: the names, each label's scores as [score, label], and a whole step."""
    if is_weighted(scale):
        return ("",), np.arange(len(scale.labels))[None], (len(scale.labels) - 1) / 2
    names, counted = watched_rates(scale)
    return (names[1:], counted.T[1:], 1) if len(names) == 2 else (names, counted.T, 1)


class Revisits:
    def __init__(self, memory: Memory, codebook: Codebook) -> None:
        _, self._scores, self._step = scores_of(codebook.scale)
        self._levels = int(self._scores.max()) + 1
        shape = len(self._scores), len(codebook.raters) * self._levels
        self._gold = memory.array("gold", (3, *shape), np.int32)  # answers, sum, sum of the first
        self._checks: _Checks | None = None

    def fold(self, chunk: Chunk) -> Iterator[Changes]:
        checks = self._checks = self._checks or _Checks(chunk.log, self._scores)
        position = np.flatnonzero(_is_check(chunk.ratings))
        index = np.searchsorted(checks.rows, chunk.rows[position])
        again = checks.repeats[index] > 0
        for score in range(len(self._scores)):
            yield self._on_repeats(checks, score, position[again], index[again])
            if chunk.ratings.gold is not None:
                is_new = ~again & (chunk.ratings.gold[position] != NO_GOLD)
                answers, totals = checks.earlier_on_item
                on_item = answers[index[is_new]], totals[score, index[is_new]]
                yield self._on_gold(chunk, score, position[is_new], *on_item)

    def _on_repeats(self, checks: "_Checks", score: int, position: Ints, index: Ints) -> Changes:
        scores, labels = self._scores[score] / self._step, checks.labels
        place, earlier = checks.place[index], checks.repeats[index]
        back = np.arange(1, _LATEST_ANSWERS + 1)[:, None]
        lately = (scores[labels[np.maximum(place - back, 0)]] * (back <= earlier)).sum(axis=0)
        now, first = scores[labels[place]], scores[labels[place - earlier]]
        lately /= np.minimum(earlier, _LATEST_ANSWERS)
        return Changes("anchors", score, position, now - lately, now - first, np.ones(len(now)))

    def _on_gold(
        self, chunk: Chunk, score: int, position: Ints, answers: Ints, total: Ints
    ) -> Changes:
        """`answers` and `total` count and sum the earlier scores on each item."""
        ratings, scores = chunk.ratings[position], self._scores[score]
        assert ratings.gold is not None
        streams = Streams.of(ratings.rater * self._levels + scores[ratings.gold])
        now = scores[ratings.label[streams.order]]
        counts, sums, first_sums = self._gold[:, score]
        earlier = streams.count(counts) - 1
        first = now * (earlier < _FIRST_GOLD)
        lately = (streams.running(now, sums) - now) / earlier.clip(1)
        at_first = (streams.running(first, first_sums) - first) / earlier.clip(1, _FIRST_GOLD)
        usual, at_first = streams.restore((lately + at_first) / 2), streams.restore(at_first)
        # Answers on one item share its quirks, so only the news in each is counted.
        expected = (_USUAL_WEIGHT * usual + total) / (_USUAL_WEIGHT + answers)
        moves = (scores[ratings.label] - np.array([expected, at_first])) / self._step
        news = _USUAL_WEIGHT / (_USUAL_WEIGHT + answers)
        changes = Changes("gold", score, position, moves[0], moves[1], news)
        return changes[streams.restore(earlier >= _FEWEST_GOLD)]


class _Checks:
    """The log's answers on anchors and gold, superseded ones included."""

    def __init__(self, log: Ratings, scores: Ints) -> None:
        self.rows = np.flatnonzero(_is_check(log))
        self._log, self._scores = log, scores
        order = by_item_and_rater(log, self.rows)
        ordered = log[self.rows[order]]
        pair = ordered.item.astype(np.int64) * len(log.codebook.raters) + ordered.rater
        self.labels = ordered.label  # by item, rater and time
        self.place = np.argsort(order)  # of each row in `labels`
        self.repeats = self.place - np.repeat(*find_runs(pair))[self.place]  # own earlier answers

    @cached_property
    def earlier_on_item(self) -> tuple[Ints, Ints]:
        """For each row, the earlier answers on its item: how many, and their sums by score."""
        streams = Streams.of(compact(self._log.item[self.rows])[1])
        scores = self._scores.T[self._log.label[self.rows[streams.order]]]
        values = np.column_stack([np.ones(len(scores), scores.dtype), scores])
        totals = streams.running(values, np.zeros((len(streams.keys), values.shape[1]), np.int32))
        earlier = streams.restore(totals - values).T
        return earlier[0], earlier[1:]


def _is_check(ratings: Ratings) -> Bools:
    is_gold = False if ratings.gold is None else ratings.gold != NO_GOLD
    return np.asarray(is_gold if ratings.anchor is None else ratings.anchor | is_gold)
