"""Each pair's running kappa on the items that they share."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Codebook, Floats, Ints, Scale
from monitor.rules.chunks import Chunk
from monitor.rules.measures.pairs import NEIGHBOURS, Meetings
from monitor.rules.measures.window import Window
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams


def _label_places(scale: Scale) -> Ints:
    """Labels as points, [label, axis], whose squared distance is their disagreement.

    That gives Cohen's kappa on present or not, or else on unordered labels, or quadratically
    weighted on an ordinal scale.
    """
    if is_weighted(scale):
        return np.arange(len(scale.labels))[:, None]
    classes = np.arange(len(scale.labels)) if scale.present is None else np.array(scale.present)
    return np.asarray(classes[:, None] == np.unique(classes), dtype=np.int64)


def is_weighted(scale: Scale) -> bool:
    return scale.present is None and scale.ordinal and len(scale.labels) > 2


@dataclass(frozen=True, eq=False)
class Comparisons:
    """One entry for each item that a pair has come to share, in the order of `streams`."""

    streams: Streams
    position: Ints
    distance: Floats  # on this item; 1 for two unordered labels that differ
    n: Ints
    observed: Floats  # the mean distance so far
    expected: Floats  # the same for answers paired at random


class PairKappas:
    """On declared anchors, or on every shared item where there are none."""

    def __init__(self, memory: Memory, codebook: Codebook, window: int | None = None) -> None:
        pairs, places = NEIGHBOURS.size(len(codebook.raters)), _label_places(codebook.scale)
        self._labels, self._unit = len(places), 1 if is_weighted(codebook.scale) else 2
        self._places = np.pad(places, ((0, 1), (0, 0)))  # the last row is for an empty place
        self._window = Window(memory, pairs, window, len(places) ** 2) if window else None
        self._n = memory.array("n", pairs, np.int32)
        self._sums = memory.array("sums", (pairs, places.shape[1], 2), np.int32)
        self._products = memory.array("products", (pairs, 2), np.int64)
        self._meetings: Meetings | None = None
        self.blind_distance = 2 * float(places.var(axis=0).sum()) / self._unit

    def fold(self, chunk: Chunk) -> Comparisons | None:
        log = chunk.log
        self._meetings = self._meetings or Meetings(log)
        position, other = self._meetings.earlier_neighbours(chunk.rows)
        if not len(position):
            return None
        rows = chunk.rows[position]
        streams = Streams.of(NEIGHBOURS.key(log.rater[rows], log.rater[other]))
        both = np.where(log.rater[rows] < log.rater[other], [rows, other], [other, rows])
        entering = log.label[both[:, streams.order]].T
        if self._window:
            codes, n = self._window.slide(streams, entering[:, 0] * self._labels + entering[:, 1])
            leaving = np.where(codes < 0, -1, np.divmod(codes, self._labels)).T
        else:
            n, leaving = streams.count(self._n), np.full_like(entering, -1)

        products = np.zeros((2, len(n), 2), dtype=np.int64)  # squares and cross terms, in and out
        by_chance = np.zeros(len(n))
        for axis, place in enumerate(self._places.T):
            points = place[np.stack([entering, leaving])]
            a, b = points[..., 0], points[..., 1]
            products += np.stack([a * a + b * b, 2 * a * b], axis=2)
            sums = streams.running(points[0] - points[1], self._sums[:, axis])
            by_chance += 2.0 * sums[:, 0] * sums[:, 1]
        squares, crossed = streams.running(products[0] - products[1], self._products).T
        return Comparisons(
            streams,
            position[streams.order],
            distance=(products[0, :, 0] - products[0, :, 1]) / self._unit,
            n=n,
            observed=(squares - crossed) / n / self._unit,
            expected=(squares - by_chance / n) / n / self._unit,
        )
