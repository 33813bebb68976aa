"""How often the 95% intervals of the agreement figures hold the true value, on simulated ratings.

python benchmarks/intervals.py
"""

import numpy as np

from monitor.figures.records import COEFFICIENTS
from monitor.ratings import Codebook, Ratings, Scale
from monitor.stats.agreement import agreement_by_group
from monitor.stats.agreement_pairs import pair_agreement
from monitor.stats.by_item import by_item

RUNS = 1000
ITEMS = (15, 30, 100, 500)
TASKS = {  # raters, the cuts between labels, and the share of variance that raters have in common
    "balanced, weak agreement": (3, [0.0], 0.2),
    "balanced, strong agreement": (2, [0.0], 0.97),
    "one in ten present": (3, [1.28], 0.5),
    "four ordinal levels": (5, [-0.5, 0.3, 1.0], 0.6),
}


def simulate(random, raters, cuts, common, runs, items):
    """Many campaigns at once, as the task types of one log. A fifth of the ratings are missing."""
    shape = (runs * items, raters)
    seen = common**0.5 * random.normal(size=(shape[0], 1))
    seen = seen + (1 - common) ** 0.5 * random.normal(size=shape) + np.linspace(0, 0.2, raters)
    item, rater = np.nonzero((random.random(shape) < 0.8) | (np.arange(raters) < 2))
    levels = range(len(cuts) + 1)
    scale = Scale(
        tuple(map(str, levels)), True, present=tuple(2 * n >= len(levels) for n in levels)
    )
    codebook = Codebook(tuple("abcde"[:raters]), tuple(map(str, range(runs))), scale, None)
    label = np.searchsorted(cuts, seen[item, rater])
    return Ratings(codebook, rater, item, item // items, label, np.zeros(len(item), dtype=bool))


def estimates(ratings):
    """Each figure in each campaign; the pairwise ones for the first two raters."""
    together = by_item(ratings, ratings.task_type, len(ratings.codebook.task_types))
    found, pairs = agreement_by_group(together), pair_agreement(together)
    first = np.flatnonzero((pairs.a == 0) & (pairs.b == 1))
    return {name: [getattr(each, name) for each in found] for name in COEFFICIENTS} | {
        name: [getattr(pairs, name).at(index) for index in first]
        for name in ("kappa", "weighted_kappa")
    }


def coverage(task, sizes=ITEMS, runs=RUNS, seed=0):
    """By size and figure: the share of defined intervals that hold a very long campaign's value."""
    random = np.random.default_rng(seed)
    truth = estimates(simulate(random, *TASKS[task], runs=1, items=500_000))
    return {
        items: {
            name: np.mean([each.low <= truth[name][0].value <= each.high for each in found if each])
            for name, found in estimates(simulate(random, *TASKS[task], runs, items)).items()
        }
        for items in sizes
    }


if __name__ == "__main__":
    print("Coverage of the least and the best covered figure, by number of items")
    for task in TASKS:
        ranges = (
            f"{items}: {min(shares.values()):.0%} to {max(shares.values()):.0%}"
            for items, shares in coverage(task).items()
        )
        print(f"{task:28}", "; ".join(ranges))
