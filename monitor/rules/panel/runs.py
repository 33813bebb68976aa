"""Runs of one label, which make a number of ratings worth less than it seems."""

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.counts import Counts

_MOST_COMMON = 1.6  # on shared items, longer runs that everyone has are the items' and cancel out


def find_changes(chunk: Chunk, last: Ints, aspects: Aspects) -> tuple[Ints, Ints]:
    """Each answer's flips and switches, and then `last`: by rater, the latest label and type."""
    streams, latest = chunk.by_rater, last.copy()
    label = chunk.ratings.label.take(streams.order)
    task_type = chunk.ratings.task_type.take(streams.order)
    before = streams.previous(label, latest[0])
    flips = np.zeros(len(chunk), dtype=np.int8)
    for holds in aspects.holds:
        flips += holds.take(label) != holds.take(before)
    switches = task_type != streams.previous(task_type, latest[1])
    return np.array([streams.restore(flips), streams.restore(switches)]), latest


def common_inflation(totals: Counts, is_paired: Bools) -> Floats:
    """By look, the factor on variances that the whole panel's runs call for."""
    expected, seen = (each.sum(axis=-1) for each in _flips(totals))
    return np.clip(_factor(expected, seen, z=0.5), 1, np.where(is_paired, _MOST_COMMON, np.inf))


def own_inflation(counts: Counts) -> Floats:
    """By stretch and rater, the factor for their own runs, where these are plain to see."""
    expected, seen = _flips(counts)
    return np.where(_factor(expected, seen, z=3) > 1, _factor(expected, seen, z=0), 1)


def _factor(expected: Floats, seen: Floats, z: float) -> Floats:
    """(1 + r) / (1 - r) for a lag-one correlation r, taken `z` standard errors low."""
    factor: Floats = 2 * expected / (seen + z * np.sqrt(seen) + z + 1) - 1
    return factor


def _flips(counts: Counts) -> tuple[Floats, Floats]:
    """By rater, those expected of independent answers, and those seen.

    Answers flip more often where task types alternate than where they come in blocks.
    """
    ratings, hits = counts.ratings.astype(float), counts.hits
    total = ratings.sum(axis=2, keepdims=True)
    in_blocks = _unlike_pairs(hits, ratings)
    shuffled = _unlike_pairs(hits.sum(axis=2, keepdims=True), total)
    switches_if_shuffled = _unlike_pairs(ratings, total) / 2
    mixing = counts.switches.sum(axis=(1, 2)) / np.maximum(switches_if_shuffled, 1)
    expected = in_blocks + np.minimum(mixing, 1) * (shuffled - in_blocks)
    return expected, counts.flips.sum(axis=(1, 2))


def _unlike_pairs(hits: Floats, ratings: Floats) -> Floats:
    pairs: Floats = 2 * (hits * (ratings - hits) / np.maximum(ratings - 1, 1)).sum(axis=(1, 2))
    return pairs
