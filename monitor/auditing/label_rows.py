"""A row for each item: the majority, the adjusted label, and each rater's own."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from monitor.auditing.adjustment import Adjusted
from monitor.auditing.votes import Votes
from monitor.ratings import Categories, Ratings
from monitor.stats.by_item import by_item
from monitor.stats.codes import compact
from monitor.store.items import ITEM, ItemTable, categorical

if TYPE_CHECKING:
    import pandas as pd

# A larger crowd's labels go in one JSON column, since a column each would be nearly all blank.
MOST_RATER_COLUMNS = 30


@dataclass(frozen=True)
class Labels:
    """One question's."""

    votes: Votes
    adjusted: Adjusted | None


def tabulate(questions: Sequence[Labels]) -> "ItemTable | pd.DataFrame":
    """Each question's items in order of their key, with a `question` column where it has a name."""
    import pandas as pd

    if not questions:
        return pd.DataFrame(columns=["item", "ratings", "majority", "adjusted", "probability"])
    frames = [pd.DataFrame(_columns(each.votes, each.adjusted), copy=False) for each in questions]
    frame, items = pd.concat(frames, ignore_index=True), questions[0].votes.ratings.codebook.items
    if "task_type" in items.key:
        frame = frame.drop(columns="task_type")
    taken = set(frame) - {ITEM}
    headings = tuple(f"item_{name}" if name in taken else name for name in items.key)
    sections = np.repeat(np.arange(len(frames)), [len(each) for each in frames])
    return ItemTable(frame, items, headings, sections)


def _columns(votes: Votes, adjusted: Adjusted | None) -> dict[str, Any]:
    columns: dict[str, Any] = {
        ITEM: votes.items,
        "task_type": categorical(votes.task_types),
        "ratings": votes.size,
        "majority": categorical(Categories(votes.majority, votes.classes)),
        "adjusted": categorical(adjusted.label) if adjusted else None,
        "probability": adjusted.probability.round(4) if adjusted else np.nan,
    }
    if adjusted and adjusted.present is not None:
        columns["probability_present"] = adjusted.present.round(4)
    if adjusted and adjusted.level:
        columns["adjusted_level"] = categorical(adjusted.level)
    if np.count_nonzero(np.bincount(votes.ratings.rater)) > MOST_RATER_COLUMNS:
        columns["labels"] = _labels_as_json(votes.ratings)
    else:
        columns |= {f"label_{name}": categorical(given) for name, given in _by_rater(votes).items()}
    question = votes.ratings.codebook.question
    return columns if question is None else {"question": question} | columns


def _by_rater(votes: Votes) -> dict[str, Categories]:
    ratings, codebook = votes.ratings, votes.ratings.codebook
    codes, rater = compact(ratings.rater)
    given = np.full((len(codes), len(votes.items)), -1, dtype=np.int32)
    given[rater, votes.item_of_rating] = ratings.label
    by_name = {codebook.raters[code]: row for code, row in zip(codes, given, strict=True)}
    return {name: Categories(by_name[name], codebook.scale.labels) for name in sorted(by_name)}


def _labels_as_json(ratings: Ratings) -> Any:
    """'{"ana": "yes", "bo": "no"}' for each item."""
    codebook, grouped = ratings.codebook, by_item(ratings)
    raters, labels = (
        np.array([json.dumps(name, ensure_ascii=False) for name in names], dtype=object)
        for names in (codebook.raters, codebook.scale.labels)
    )
    texts = []
    for block in grouped.blocks():
        pairs, pair = np.unique(block.rater * len(labels) + block.label, return_inverse=True)
        rater, label = np.divmod(pairs, len(labels))
        entries = raters[grouped.raters[rater]] + ": " + labels[label]
        pieces = (", " + entries)[pair]
        pieces[block.start] = ("{" + entries)[pair[block.start]]
        texts.append(np.add.reduceat(pieces, block.start) + "}")
    return np.concatenate(texts)
