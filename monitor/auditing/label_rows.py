"""A row for each item: the majority, the adjusted label, and each rater's own."""

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from monitor.auditing.adjustment import Adjusted
from monitor.auditing.votes import Votes
from monitor.ratings import Categories
from monitor.stats.codes import compact, places_by_name

if TYPE_CHECKING:
    import pandas as pd

# A larger crowd's labels go in one JSON column, since a column each would be nearly all blank.
MOST_RATER_COLUMNS = 30


def tabulate(votes: Votes, adjusted: Adjusted | None) -> "pd.DataFrame":
    """A row for each item, in order of its key. Reads the store."""
    import pandas as pd

    def text(column: Categories) -> Any:
        return pd.Categorical.from_codes(column.codes, pd.Index(column.names, dtype="str"))

    items = votes.ratings.codebook.items
    key = {name: text(items.column(name, votes.items)) for name in items.key}
    columns = {
        "ratings": votes.size,
        "majority": text(Categories(votes.majority, votes.classes)),
        "adjusted": text(adjusted.label) if adjusted else None,
        "probability": adjusted.probability.round(4) if adjusted else np.nan,
    }
    if adjusted and adjusted.present is not None:
        columns["probability_present"] = adjusted.present.round(4)
    if adjusted and adjusted.level:
        columns["adjusted_level"] = text(adjusted.level)
    if len(compact(votes.ratings.rater)[0]) > MOST_RATER_COLUMNS:
        columns["labels"] = _labels_as_json(votes)
    else:
        columns |= {f"label_{name}": text(given) for name, given in _by_rater(votes).items()}
    taken = {*columns, *["question"] * bool(votes.ratings.codebook.question)}
    key = {f"item_{name}" if name in taken else name: part for name, part in key.items()}
    table = pd.DataFrame({**key, "task_type": text(votes.task_types), **columns} | key)
    return table.sort_values(list(key), ignore_index=True)


def _by_rater(votes: Votes) -> dict[str, Categories]:
    ratings, codebook = votes.ratings, votes.ratings.codebook
    columns = {}
    for code in sorted(compact(ratings.rater)[0].tolist(), key=codebook.raters.__getitem__):
        own, given = ratings.rater == code, np.full(len(votes.items), -1, dtype=np.int32)
        given[votes.item_of_rating[own]] = ratings.label[own]
        columns[codebook.raters[code]] = Categories(given, codebook.scale.labels)
    return columns


def _labels_as_json(votes: Votes) -> Any:
    """'{"ana": "yes", "bo": "no"}' for each item."""
    ratings, codebook = votes.ratings, votes.ratings.codebook
    raters, labels = (
        np.array([json.dumps(name, ensure_ascii=False) for name in names], dtype=object)
        for names in (codebook.raters, codebook.scale.labels)
    )
    order = np.lexsort((places_by_name(codebook.raters)[ratings.rater], votes.item_of_rating))
    pairs, pair = np.unique(
        ratings.rater[order].astype(np.int64) * len(labels) + ratings.label[order],
        return_inverse=True,
    )
    entries = raters[pairs // len(labels)] + ": " + labels[pairs % len(labels)]
    starts = votes.size.cumsum() - votes.size
    pieces = (", " + entries)[pair]
    pieces[starts] = ("{" + entries)[pair[starts]]
    return np.add.reduceat(pieces, starts) + "}"


def join(tables: Mapping[str | None, "pd.DataFrame"]) -> "pd.DataFrame":
    """The questions' tables as one, with a `question` column where they have names."""
    import pandas as pd

    named = [table.assign(question=name) if name else table for name, table in tables.items()]
    if not named:
        return pd.DataFrame(columns=["item", "ratings", "majority", "adjusted", "probability"])
    return pd.concat(named, ignore_index=True)
