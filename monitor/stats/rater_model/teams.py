"""Groups of raters who never share an item with one another."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from monitor.ratings import Bools, Ints
from monitor.stats.codes import find_runs

_FEWEST_ITEMS = 20  # fewer could not place a team's own mean


def find_teams(rater: Ints, item: Ints, is_shared: Bools) -> Ints:
    """A team for each rater code. Those with too few items are counted with the largest.

    A team's leniency cannot be told from the strength of its batch, so teams are not compared.
    Where hardly any item is shared, rates are all there is to go by, and everyone is one team.
    """
    raters = int(rater.max()) + 1
    one_rater = np.empty(len(is_shared), dtype=rater.dtype)
    one_rater[item] = rater
    pairs = np.sort(rater.astype(np.int64) * raters + one_rater[item])
    pairs = pairs[find_runs(pairs)[0]]  # scipy is much slower at dropping repeats
    links = csr_array((np.ones(len(pairs)), np.divmod(pairs, raters)), (raters, raters))
    teams, team = connected_components(links, directed=False)
    items = np.bincount(team[one_rater], minlength=teams)
    stands_alone = (items[team] >= _FEWEST_ITEMS) & (is_shared.sum() >= _FEWEST_ITEMS)
    return np.where(stands_alone, team, items.argmax()).astype(np.int64)
