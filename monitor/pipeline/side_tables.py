"""What the settings add to a log: which items are anchors, and each rater's set-up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor import sources
from monitor.calibration.anchor_file import listed_anchors
from monitor.config import Settings
from monitor.ratings import Bools, Categories
from monitor.scales import name_key
from monitor.store.database import Database
from monitor.store.items import StoredItems

Table = Mapping[str, Sequence[str | None]]


@dataclass(frozen=True)
class SideTables:
    items: StoredItems
    anchors: Bools | None  # by item; None where neither a file nor a pattern declares any
    raters: Table

    @classmethod
    def read(cls, database: Database, settings: Settings) -> Self:
        items = StoredItems(database)
        declared = []
        if settings.anchors and items.count:
            declared.append(listed_anchors(items, settings.anchors))
        if settings.anchor_pattern:
            declared.append(items.named_like(settings.anchor_pattern))
        raters = sources.read_table(settings.raters_file) if settings.raters_file else {}
        return cls(items, np.any(declared, axis=0) if declared else None, raters)

    def traits(self, rater_keys: Sequence[str]) -> dict[str, Categories]:
        """The raters file's columns, by rater. Its column of names is the one that matches most."""
        keyed = {
            name: [name_key(cell or "") for cell in cells] for name, cells in self.raters.items()
        }
        matches = {name: len(set(cells) & set(rater_keys)) for name, cells in keyed.items()}
        if not any(matches.values()):
            return {}
        name_column = max(matches, key=matches.__getitem__)
        traits = {}
        for name in [name for name in keyed if name != name_column]:
            spelt = dict(zip(keyed[name], self.raters[name], strict=True))
            code_of = {key: code for code, key in enumerate(sorted(filter(None, spelt)))}
            value_of = dict(zip(keyed[name_column], keyed[name], strict=True))
            codes = np.array([code_of.get(value_of.get(rater, ""), -1) for rater in rater_keys])
            traits[name] = Categories(codes, tuple(str(spelt[key]) for key in code_of))
        return traits
