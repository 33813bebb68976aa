"""Standing ratings brought together by item, which is where every agreement figure starts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from monitor.errors import MonitorError
from monitor.ratings import Codebook, Ints, Ratings
from monitor.stats.codes import find_runs, places_by_name

BLOCK_ROWS = 1 << 16  # small enough for a block's arrays to stay in the processor's cache


@dataclass(frozen=True)
class Block:
    """Some whole items. An item's rows are adjacent, in order of the raters' names."""

    rater: Ints  # per row: an index into ByItem.raters
    label: Ints  # per row
    start: Ints  # per item: its first row
    size: Ints  # per item: its number of rows
    group: Ints  # per item


@dataclass(frozen=True)
class ByItem:
    """Each rating packed into one integer, as group, item, rater and label, and sorted."""

    codebook: Codebook
    raters: Ints  # rater codes, in order of name
    groups: int
    keys: Ints
    item_bits: int
    rater_bits: int
    label_bits: int

    def pooled(self) -> "ByItem":
        """As one group. An item that was rated in two groups stays two items."""
        return replace(self, groups=1, item_bits=self.item_bits + self.groups.bit_length())

    def blocks(self) -> Iterator[Block]:
        within_item = self.rater_bits + self.label_bits
        first = 0
        while first < len(self.keys):
            last_key = self.keys[min(first + BLOCK_ROWS, len(self.keys)) - 1]
            end = int(np.searchsorted(self.keys, last_key | (1 << within_item) - 1, side="right"))
            keys, first = self.keys[first:end], end
            item = keys >> within_item
            start, size = find_runs(item)
            yield Block(
                rater=keys >> self.label_bits & (1 << self.rater_bits) - 1,
                label=keys & (1 << self.label_bits) - 1,
                start=start,
                size=size,
                group=item[start] >> self.item_bits,
            )


def by_item(ratings: Ratings, group: Ints | None = None, groups: int = 1) -> ByItem:
    """Sort the standing ratings by item, within any grouping: task type, category, week.

    `group` has a code below `groups` for each row of `ratings`, or -1 to leave the row out.
    Ratings of one item that fall in different groups are not compared.
    """
    codebook = ratings.codebook
    place = places_by_name(codebook.raters)
    raters = np.argsort(place)
    item_bits = int(ratings.item.max(initial=0)).bit_length()
    rater_bits, label_bits = len(raters).bit_length(), len(codebook.scale.labels).bit_length()
    if groups.bit_length() + item_bits + rater_bits + label_bits > 63:
        raise MonitorError(f"{groups:,} groups are too many for this log. Use a coarser column.")

    keys = np.empty(len(ratings), dtype=np.int64)
    for first in range(0, len(ratings), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        key = keys[rows]
        key[:] = 0 if group is None else group[rows]
        key[ratings.superseded[rows]] = -1
        for bits, part in (
            (item_bits, ratings.item[rows]),
            (rater_bits, place.take(ratings.rater[rows])),
            (label_bits, ratings.label[rows]),
        ):
            key <<= bits
            key |= part
    keys.sort()
    kept = keys[np.searchsorted(keys, 0) :]
    return ByItem(codebook, raters, groups, kept, item_bits, rater_bits, label_bits)
