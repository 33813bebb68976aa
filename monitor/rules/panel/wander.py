"""How much raters' rates wander, as when each meets different batches of items.

Shared items cancel that. Without them, it is the yardstick that a gap has to beat.
"""

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.rules.panel.comparison import TINY
from monitor.rules.panel.counts import Counts

BLOCK = 8  # looks

_SCALE = 100  # sums are kept as whole numbers
_LARGEST = 25  # of a squared z
_LEAST_VARIANCE = 2
_CAUTION = 1.5  # standard errors by which the factor is taken low
_OUTLASTS = 2.5  # batches may last longer than a block, and then weigh more in a long stretch


def block_scores(before: Counts, block: Counts) -> Ints:
    """As [block, 2, rater]: the squared z of each rater's rates against their own earlier ones,
    and whether there were ratings enough to have one."""
    earlier, ratings = before.ratings + TINY, block.ratings + TINY
    weight = earlier * ratings / (earlier + ratings)
    rate = (before.hits + block.hits) / (earlier + ratings)
    change = (weight * (block.hits / ratings - before.hits / earlier)).sum(axis=2)
    variance = (weight * rate * (1 - rate)).sum(axis=2)
    counts = variance.round(3) >= _LEAST_VARIANCE
    squares = np.minimum(change**2 / (variance + TINY), _LARGEST) * counts
    aspects = np.maximum(counts.sum(axis=1), 1)
    scores = [np.rint((_SCALE * squares.sum(axis=1) / aspects).round(3)), counts.any(axis=1)]
    return np.stack(scores, axis=1).astype(np.int64)


def wander_inflation(scores: Ints) -> Floats:
    """By look, from the running sums of block scores. The rater who wanders most is left out,
    since theirs may be the very fault that is looked for."""
    most = (scores[:, 0] - _SCALE * scores[:, 1]).argmax(axis=1)
    squares, blocks = (scores.sum(axis=2) - scores[np.arange(len(scores)), :, most]).T
    blocks = np.maximum(blocks, 1)
    factor: Floats = squares / _SCALE / blocks / (1 + _CAUTION * np.sqrt(2 / blocks))
    return 1 + _OUTLASTS * (factor - 1)
