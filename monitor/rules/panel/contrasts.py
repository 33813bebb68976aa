"""What one answer adds to the counts, tabulated for every state that its item can be in.

On a shared item raters are compared by Helmert's contrasts: a new answer is set against the mean
of the earlier ones, and each earlier rater gets the opposite credit in hindsight. A rater's credits
add up to their answer less the item's mean, in whatever order the answers came. So one who is far
ahead is tested as the others catch up.
"""

from typing import NamedTuple

import numpy as np

from monitor.ratings import Bools, Ints

DEPTH = 5  # earlier answers on an item that a new one is compared with
UNIT = 60  # a weight of one: every contrast up to DEPTH is a whole number of sixtieths


class Entry(NamedTuple):
    """The meaning of each field is given in `Counts`."""

    ratings: float
    shared: float
    weight: float
    third_weight: float
    hits: float
    shared_hits: float
    surplus: float
    discord: float
    third_discord: float


def _fresh(peers: int, their_hits: int, hit: int) -> Entry:
    each = UNIT / (peers + 1)
    surplus = each * (peers * hit - their_hits)
    return Entry(
        ratings=1,
        shared=peers > 0,
        weight=each * peers,
        third_weight=UNIT * peers / 4 * (peers > 1),
        hits=hit,
        shared_hits=each * peers * hit,
        surplus=surplus,
        discord=abs(surplus),
        third_discord=UNIT / 2 * their_hits * (peers - their_hits) / max(peers - 1, 1),
    )


def _hindsight(others: int, their_hits: int, hit: int, new_hit: int) -> Entry:
    """For an earlier rater, when `others` more had answered before the new answer came."""
    earlier = others + 1
    credit, third = UNIT / (earlier * (earlier + 1)), UNIT / (earlier * max(others, 1))
    return Entry(
        ratings=0,
        shared=others == 0,
        weight=credit,
        third_weight=third * others,
        hits=0,
        shared_hits=credit * hit,
        surplus=credit * (their_hits + hit - earlier * new_hit),
        discord=credit * (hit != new_hit),
        third_discord=third * abs(their_hits - others * new_hit),
    )


def fresh_state(peers: Ints, their_hits: Ints, hit: Bools) -> Ints:
    return peers * (peers + 1) + 2 * their_hits + hit


def hindsight_state(others: Ints, their_hits: Ints, hit: Bools, new_hit: Bools) -> Ints:
    return 2 * fresh_state(others, their_hits, hit) + new_hit


_STATES = [(n, hits, hit) for n in range(DEPTH + 1) for hits in range(n + 1) for hit in (0, 1)]
FRESH = np.array([_fresh(*state) for state in _STATES])
HINDSIGHT = np.array(
    [_hindsight(*state, new) for state in _STATES if state[0] < DEPTH - 1 for new in (0, 1)]
)
