"""Renumbering integer codes."""

from collections.abc import Sequence

import numpy as np

from monitor.ratings import Ints


def compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes that occur, and each entry's place among them. Unlike np.unique, it is linear."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1)[codes]


def places_by_name(names: Sequence[str]) -> Ints:
    """Each name's place in sorted order, which unlike its code owes nothing to the log's order."""
    return np.argsort(np.array(sorted(range(len(names)), key=names.__getitem__), dtype=np.int32))
