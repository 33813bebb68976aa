"""Tables that carry their items' own columns. The store must be open."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from monitor.ratings import Categories, Codebook, Ratings
from monitor.store.items import ITEM, ItemTable, categorical


def list_ratings(ratings: Ratings, **more: Any) -> pd.DataFrame:
    """A row for each rating, for `with_keys`."""
    codebook, time, gold = ratings.codebook, ratings.time, ratings.gold
    columns = {
        ITEM: ratings.item,
        "rater": categorical(Categories(ratings.rater, codebook.raters)),
        "task_type": categorical(Categories(ratings.task_type, codebook.task_types)),
        "label": categorical(Categories(ratings.label, codebook.scale.labels)),
        "created_at": None if time is None else pd.DatetimeIndex(time, tz="UTC"),
        "duration_s": ratings.duration,
        "clip_length_s": ratings.clip_length,
        "gold": None if gold is None else categorical(Categories(gold, codebook.scale.labels)),
        "is_anchor": ratings.anchor,
        **more,
    }
    known = {name: column for name, column in columns.items() if column is not None}
    return pd.DataFrame(known, copy=False)


def with_keys(frame: pd.DataFrame, codebooks: Sequence[Codebook]) -> ItemTable:
    """The key's columns in place of ITEM. One is renamed only if its name means something else."""
    items, codes = codebooks[0].items, frame[ITEM].to_numpy()
    task_types = {name for codebook in codebooks for name in codebook.task_types}
    for name in items.key:
        if name.casefold() == "task_type" and task_types >= set(items.column(name, codes).names):
            frame = frame.drop(columns="task_type")
    taken = set(frame) - {ITEM}
    headings = tuple(f"item_{name}" if name.casefold() in taken else name for name in items.key)
    return ItemTable(frame, items, headings)
