"""Runs of one label, which make a number of ratings worth less than it seems."""

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.rules.chunks import Chunk, run_starts
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.history import Stretches

_MOST_COMMON = 1.6  # on shared items, longer runs that everyone has are the items' and cancel out


def find_flips(chunk: Chunk, last_labels: Ints, aspects: Aspects) -> tuple[Ints, Ints]:
    """How many aspects each answer changes from the rater's last, and everyone's last label."""
    order = chunk.by_rater
    rater, label = chunk.ratings.rater[order], chunk.ratings.label[order]
    firsts = run_starts(rater)
    previous = np.roll(label, 1)
    previous[firsts] = last_labels[rater[firsts]]
    flips = np.empty(len(chunk), dtype=np.int8)
    flips[order] = sum(holds.take(label) != holds.take(previous) for holds in aspects.holds)
    latest = last_labels.copy()
    latest[rater[firsts - 1]] = label[firsts - 1]
    return flips, latest


def inflation(stretches: Stretches) -> Floats:
    """The factor on each rater's variance, as [stretch, 1, 1, rater].

    It is (1 + r) / (1 - r) for a lag-one correlation r, which is read from how seldom answers
    change: the panel's over the whole log, or the rater's own in the stretch if that is plainly more.
    """
    panel = _factor(*(each.sum(axis=-1, keepdims=True) for each in _flips(stretches.whole)), z=0.5)
    panel = np.where(stretches.is_paired[:, None], np.minimum(panel, _MOST_COMMON), panel)
    factor: Floats = np.maximum(np.maximum(panel, 1), _factor(*_flips(stretches.within), z=2))
    return factor[:, None, None, :]


def _flips(counts: Counts) -> tuple[Floats, Floats]:
    """Those expected of independent answers, and those seen."""
    ratings, hits = counts.ratings * 1.0, counts.hits
    expected = hits * (ratings - hits) / np.maximum(ratings - 1, 1)
    return 2 * expected.sum(axis=(1, 2)), counts.flips.sum(axis=(1, 2)) * 1.0


def _factor(expected: Floats, seen: Floats, z: float) -> Floats:
    factor: Floats = 2 * expected / (seen + z * np.sqrt(seen) + z) - 1
    return factor
