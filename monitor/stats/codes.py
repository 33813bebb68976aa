"""Renumbering and ordering integer codes."""

from collections.abc import Sequence

import numpy as np

from monitor.ratings import Bools, Ints


def compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes that occur, and each entry's place among them. Unlike np.unique, it is linear."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1)[codes]


def combined(first: Ints, second: Ints | Bools) -> Ints:
    """A code, counting from 0 without gaps, for each combination of two codes."""
    pairs = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    is_dense = pairs.max(initial=0) < 4 * len(pairs)
    return compact(pairs)[1] if is_dense else np.unique(pairs, return_inverse=True)[1]


def stable_order(codes: Ints) -> Ints:
    """A stable sort's order. Narrow codes get numpy's radix sort, which is several times faster."""
    return np.argsort(codes.astype(np.min_scalar_type(codes.max(initial=0))), kind="stable")


def places_by_name(names: Sequence[str]) -> Ints:
    """Each name's place in sorted order, which unlike its code owes nothing to the log's order."""
    return np.argsort(np.array(sorted(range(len(names)), key=names.__getitem__), dtype=np.int32))
