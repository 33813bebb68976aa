"""How answers on anchors and gold compare with the same rater's earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from monitor.ratings import NO_GOLD, Codebook, Floats, Ints, Ratings, Scale
from monitor.rules.chunks import Chunk
from monitor.rules.measures.pairs import by_item_and_rater, is_weighted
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

    def __getitem__(self, chosen: np.ndarray) -> Self:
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
        self._history: _History | None = None

    def fold(self, chunk: Chunk) -> Iterator[Changes]:
        history = self._history = self._history or _History(chunk.log)
        position = np.flatnonzero(_is_check(chunk.ratings))
        index = np.searchsorted(history.rows, chunk.rows[position])
        place, earlier = history.own_answers[1:, index]
        again = earlier > 0
        for score in range(len(self._scores)):
            yield self._on_repeats(score, position[again], place[again], earlier[again])
            if chunk.ratings.gold is not None:
                is_new = ~again & (chunk.ratings.gold[position] != NO_GOLD)
                on_item = history.earlier_on_item(self._scores[score])[:, index[is_new]]
                yield self._on_gold(chunk, score, position[is_new], on_item)

    def _on_repeats(self, score: int, position: Ints, place: Ints, earlier: Ints) -> Changes:
        assert self._history
        scores, labels = self._scores[score] / self._step, self._history.own_answers[0]
        back = np.arange(1, _LATEST_ANSWERS + 1)[:, None]
        lately = (scores[labels[np.maximum(place - back, 0)]] * (back <= earlier)).sum(axis=0)
        now, first = scores[labels[place]], scores[labels[place - earlier]]
        lately /= np.minimum(earlier, _LATEST_ANSWERS)
        return Changes("anchors", score, position, now - lately, now - first, np.ones(len(now)))

    def _on_gold(self, chunk: Chunk, score: int, position: Ints, on_item: Ints) -> Changes:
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
        answers, total = on_item
        expected = (_USUAL_WEIGHT * usual + total) / (_USUAL_WEIGHT + answers)
        moves = (scores[ratings.label] - np.array([expected, at_first])) / self._step
        news = _USUAL_WEIGHT / (_USUAL_WEIGHT + answers)
        changes = Changes("gold", score, position, moves[0], moves[1], news)
        return changes[streams.restore(earlier >= _FEWEST_GOLD)]


@dataclass(frozen=True, eq=False)
class _History:
    """The log's answers on anchors and gold, superseded ones included."""

    log: Ratings
    _on_item: dict[bytes, Ints] = field(default_factory=dict)

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(_is_check(self.log))

    @cached_property
    def own_answers(self) -> Ints:
        """Labels by item, rater and time; then each row's place there, and its earlier answers."""
        order = by_item_and_rater(self.log, self.rows)
        ordered = self.log[self.rows[order]]
        pair = ordered.item.astype(np.int64) * len(self.log.codebook.raters) + ordered.rater
        place = np.argsort(order)
        return np.array([ordered.label, place, _places_in_runs(pair)[place]])

    def earlier_on_item(self, scores: Ints) -> Ints:
        """For each row, the number of earlier answers on its item, and the sum of their scores."""
        if (key := scores.tobytes()) not in self._on_item:
            streams = Streams.of(compact(self.log.item[self.rows])[1])
            score = scores[self.log.label[self.rows[streams.order]]]
            values = np.column_stack([np.ones_like(score), score])
            totals = streams.running(values, np.zeros((len(streams.keys), 2), np.int32))
            self._on_item[key] = streams.restore(totals - values).T
        return self._on_item[key]


def _places_in_runs(ordered: Ints) -> Ints:
    return np.arange(len(ordered)) - np.repeat(*find_runs(ordered))


def _is_check(ratings: Ratings) -> np.ndarray:
    is_gold = False if ratings.gold is None else ratings.gold != NO_GOLD
    return np.asarray(is_gold if ratings.anchor is None else ratings.anchor | is_gold)
