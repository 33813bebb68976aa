"""Items reduced to how many times they got each label."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from monitor.ratings import Floats, Ints
from monitor.stats.by_item import Block, ByItem
from monitor.stats.codes import find_runs


@dataclass(frozen=True)
class Patterns:
    """Items with the same label counts stand once, so millions of them become a few hundred.

    Counts are sparse: a cell is one label in one pattern.
    """

    groups: int
    labels: int
    group: Ints  # per pattern
    items: Ints  # per pattern: how many items it stands for
    pattern: Ints  # per cell
    label: Ints  # per cell
    count: Ints  # per cell

    @cached_property
    def size(self) -> Floats:
        """The number of ratings that each of a pattern's items has."""
        return np.bincount(self.pattern, self.count, len(self.items)).astype(float)

    @cached_property
    def shared(self) -> Floats:
        """How many items each pattern stands for, or none if they have a single rating."""
        return np.where(self.size > 1, self.items, 0.0)

    def pooled(self) -> "Patterns":
        """As one group."""
        return replace(self, groups=1, group=np.zeros_like(self.group))

    def mean(self, per_cell: Floats) -> Floats:
        """The mean over each pattern's ratings."""
        return np.bincount(self.pattern, self.count * per_cell, len(self.items)) / self.size

    def total(self, per_pattern: Floats | Ints) -> Floats:
        """The sum over each group's patterns."""
        return np.bincount(self.group, per_pattern, self.groups).astype(float)

    def label_shares(self, weight: Floats | Ints) -> Floats:
        """Shares by [group, label], with each pattern's weight spread over its ratings."""
        cell = self.group[self.pattern] * self.labels + self.label
        mass = (weight / self.size)[self.pattern] * self.count
        table = np.bincount(cell, mass, self.groups * self.labels).reshape(self.groups, self.labels)
        shares: Floats = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
        return shares

    def look_up(self, table: Floats) -> Floats:
        """Each cell's entry in a table by [group, label]."""
        return table[self.group[self.pattern], self.label]


def find_patterns(ratings: ByItem) -> Patterns:
    labels = len(ratings.codebook.scale.labels)
    salt = np.random.default_rng(0).integers(1 << 63, size=labels + ratings.groups)
    found: list[tuple[Ints, ...]] = [(np.zeros(0, dtype=np.int64),) * 5]
    patterns = 0
    for block in ratings.blocks():
        # A sum of random 64-bit numbers identifies a multiset of labels, whatever their order.
        signature = np.add.reduceat(salt[block.label], block.start) + salt[labels + block.group]
        order = np.argsort(signature)
        firsts, items = find_runs(signature[order])
        examples = order[firsts]
        pattern, label, count = _cells(block, examples, labels)
        found.append((block.group[examples], items, pattern + patterns, label, count))
        patterns += len(examples)
    return Patterns(ratings.groups, labels, *map(np.concatenate, zip(*found, strict=True)))


def _cells(block: Block, examples: Ints, labels: int) -> tuple[Ints, Ints, Ints]:
    size = block.size[examples]
    pattern = np.repeat(np.arange(len(examples)), size)
    rows = np.arange(len(pattern)) + (block.start[examples] - np.cumsum(size) + size)[pattern]
    cell, count = np.unique(pattern * labels + block.label[rows], return_counts=True)
    return cell // labels, (cell % labels).astype(np.int32), count.astype(np.int32)
