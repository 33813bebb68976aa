"""Reading a list of anchors: one that `monitor anchors` wrote, or the lead's own."""

from pathlib import Path

import numpy as np

from monitor import sources
from monitor.calibration.formulas import unguarded
from monitor.errors import MonitorError
from monitor.ratings import Bools
from monitor.scales import name_key
from monitor.store.items import StoredItems


def listed_anchors(items: StoredItems, path: Path) -> Bools:
    """By item. A cell names an item as it stands, or with its guard against formulas undone."""
    table = {
        unguarded(name): [*cells, *(cell and unguarded(cell) for cell in cells)]
        for name, cells in sources.read_table(path).items()
    }
    columns = {name_key(name): cells for name, cells in table.items()}
    key = [name_key(name) for name in items.key]
    if parts := {index: columns[name] for index, name in enumerate(key) if name in columns}:
        return items.listed_in(parts)
    if len(table) > 1:
        raise MonitorError(f"{path} has none of the item's columns: {', '.join(items.key)}.")
    # A plain list, whose first line may be an anchor rather than a heading.
    listed = [name for first, rest in table.items() for name in (first, *rest)]
    anchors: Bools = np.any([items.listed_in({index: listed}) for index in range(len(key))], axis=0)
    return anchors


def count_listed(path: Path) -> int:
    """Including items that nobody has reached."""
    return len(set(zip(*sources.read_table(path).values(), strict=True)))
