"""Renumbering and ordering integer codes."""

from collections.abc import Sequence

import numpy as np

from monitor.ratings import Bools, Ints, int_type


def compact(codes: Ints) -> tuple[Ints, Ints]:
    """The codes that occur, and each entry's place among them. Unlike np.unique, it is linear."""
    occurs = np.bincount(codes) > 0
    return np.flatnonzero(occurs), (np.cumsum(occurs, dtype=np.int32) - 1)[codes]


def combined(first: Ints, second: Ints | Bools) -> Ints:
    """A code, counting from 0 without gaps, for each combination of two codes."""
    pairs = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    is_dense = pairs.max(initial=0) < 4 * len(pairs)
    return compact(pairs)[1] if is_dense else np.unique(pairs, return_inverse=True)[1]


def determines(first: Ints, second: Ints) -> bool:
    """Whether entries with the same first code always have the same second one."""
    second = second.astype(np.min_scalar_type(second.max(initial=0)))
    known = np.zeros(int(first.max(initial=0)) + 1, dtype=second.dtype)
    known[first] = second
    return np.array_equal(known[first], second)


def sort_by(codes: Ints) -> tuple[Ints, Ints]:
    """A stable order, and the codes in that order.

    Sorting each code with its index packed behind it is several times faster than an argsort.
    """
    index_bits = len(codes).bit_length()
    packed = codes.astype(int_type(int(codes.max(initial=0)).bit_length() + index_bits))
    packed <<= index_bits
    packed |= np.arange(len(codes), dtype=packed.dtype)
    packed.sort()
    order = np.bitwise_and(packed, (1 << index_bits) - 1, dtype=np.intp)
    packed >>= index_bits
    return order, packed


def stable_order(codes: Ints) -> Ints:
    return sort_by(codes)[0]


def find_runs(ordered: Ints) -> tuple[Ints, Ints]:
    """The index at which each run of equal values begins, and its length."""
    is_edge = np.ones(len(ordered) + 1, dtype=bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    return edges[:-1], np.diff(edges)


def later_in_group(group: Ints) -> Ints:
    """For each entry, how many later ones are in its group."""
    order, ordered = sort_by(group)
    firsts, sizes = find_runs(ordered)
    later = np.empty(len(group), dtype=np.int64)
    later[order] = np.repeat(firsts + sizes - 1, sizes) - np.arange(len(group))
    return later


def places_by_name(names: Sequence[str]) -> Ints:
    """Each name's place in sorted order, which unlike its code owes nothing to the log's order."""
    return np.argsort(np.array(sorted(range(len(names)), key=names.__getitem__), dtype=np.int32))
