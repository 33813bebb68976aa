"""Labels adjusted for the severity of the raters that each item happened to get."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from monitor.auditing.votes import TIE, Votes
from monitor.ratings import NO_GOLD, Categories, Floats, Ints
from monitor.stats.codes import places_by_name
from monitor.stats.rater_model import RaterModel

if TYPE_CHECKING:
    import pandas as pd

# A larger crowd's labels go in one JSON column, since a column each would be nearly all blank.
MOST_RATER_COLUMNS = 30


@dataclass(frozen=True)
class Adjusted:
    """By rated item."""

    label: Categories  # in the majority's terms
    probability: Floats  # of that label
    present: Floats | None  # the probability of present
    level: Categories | None  # on the ordinal scale, where `label` is only present or absent


@dataclass(frozen=True)
class Adjustment:
    """What adjusting does to the labels."""

    items: int
    changed: int  # of those with a majority
    ties_settled: int
    gold_items: int
    majority_right: float | None  # on the gold items; a tie is a wrong answer
    adjusted_right: float | None


def adjust(votes: Votes, model: RaterModel) -> Adjusted:
    found = model.adjusted_labels()
    level = Categories(found.level, found.names)
    if not votes.has_present:
        return Adjusted(level, found.probability, None, None)
    present = found.above_pivot
    label = Categories((present > 0.5).astype(np.int32), votes.classes)
    probability = np.maximum(present, 1 - present)
    return Adjusted(label, probability, present, level if len(level.names) > 2 else None)


def summarise(votes: Votes, model: RaterModel, adjusted: Adjusted) -> Adjustment:
    # A long scale's labels are merged into levels, so classes are compared as the model sees them.
    as_adjusted = np.arange(2) if votes.has_present else model.design.levels.of_label
    label, tied = adjusted.label.codes, votes.majority == TIE
    majority = np.where(tied, TIE, as_adjusted[votes.majority])
    gold = _gold(votes)
    known = gold != NO_GOLD

    def right(guess: Ints) -> float | None:
        return float(np.mean(guess[known] == as_adjusted[gold[known]])) if known.any() else None

    return Adjustment(
        items=len(label),
        changed=int((~tied & (majority != label)).sum()),
        ties_settled=int(tied.sum()),
        gold_items=int(known.sum()),
        majority_right=right(majority),
        adjusted_right=right(label),
    )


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
    if len(np.unique(votes.ratings.rater)) > MOST_RATER_COLUMNS:
        columns["labels"] = _labels_as_json(votes)
    else:
        columns |= {f"label_{name}": text(given) for name, given in _by_rater(votes).items()}
    key = {f"item_{name}" if name in columns else name: part for name, part in key.items()}
    table = pd.DataFrame({**key, "task_type": text(votes.task_types), **columns} | key)
    return table.sort_values(list(key), ignore_index=True)


def _gold(votes: Votes) -> Ints:
    gold, given = np.full(len(votes.items), NO_GOLD), votes.ratings.gold
    if given is not None:
        known = given != NO_GOLD
        np.maximum.at(gold, votes.item_of_rating[known], votes.class_of_label[given[known]])
    return gold


def _by_rater(votes: Votes) -> dict[str, Categories]:
    ratings, codebook = votes.ratings, votes.ratings.codebook
    columns = {}
    for code in sorted(np.unique(ratings.rater).tolist(), key=codebook.raters.__getitem__):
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


def join(tables: Sequence[tuple[str | None, "pd.DataFrame"]]) -> "pd.DataFrame":
    """The questions' tables as one, with a `question` column where they have names."""
    import pandas as pd

    named = [table.assign(question=name) if name else table for name, table in tables]
    return pd.concat(named, ignore_index=True) if named else pd.DataFrame()
