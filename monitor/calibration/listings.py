"""Tables that carry their items' own columns. The store must be open."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from monitor.ratings import Codebook, Ints, Ratings


def list_ratings(ratings: Ratings, **more: Any) -> pd.DataFrame:
    codebook, time, gold = ratings.codebook, ratings.time, ratings.gold
    columns = {
        "rater": _text(ratings.rater, codebook.raters),
        "task_type": _text(ratings.task_type, codebook.task_types),
        "label": _text(ratings.label, codebook.scale.labels),
        "created_at": None if time is None else pd.DatetimeIndex(time, tz="UTC"),
        "duration_s": ratings.duration,
        "clip_length_s": ratings.clip_length,
        "gold": None if gold is None else _text(gold, codebook.scale.labels),
        "is_anchor": ratings.anchor,
        **more,
    }
    reserved = ["question"] if codebook.question is not None else []
    return with_keys(codebook, ratings.item, columns, reserved)


def with_keys(
    codebook: Codebook, items: Ints, columns: dict[str, Any], reserved: Sequence[str] = ()
) -> pd.DataFrame:
    """The key's columns come first. One is renamed only if its name means something else here."""
    known = {name: each for name, each in columns.items() if each is not None}
    keys = {}
    for name in codebook.items.key:
        column = codebook.items.column(name, items)
        if name.casefold() == "task_type" and set(column.names) <= set(codebook.task_types):
            del known["task_type"]
        is_taken = name.casefold() in (*known, *reserved)
        keys[f"item_{name}" if is_taken else name] = _text(column.codes, column.names)
    return pd.DataFrame(keys | known)


def _text(codes: Ints, names: Sequence[str]) -> "pd.Categorical":
    return pd.Categorical.from_codes(codes, pd.Index(list(names), dtype="str"))
