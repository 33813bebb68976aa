"""A table of model scores, matched to the rated items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from monitor.auditing.votes import Votes
from monitor.errors import MonitorError
from monitor.ratings import Floats, Ints
from monitor.scales import name_key
from monitor.stats.codes import places_by_name
from monitor.stats.prediction import FOLDS
from monitor.wording import listed

Table = Mapping[str, Sequence[str | None]]

_NO_SCORE = {"", "na", "n/a", "nan", "null", "none"}


@dataclass(frozen=True)
class ItemScores:
    """One model's scores by rated item: higher for present, and NaN where it gave none."""

    model: str
    score: Floats
    fold: Ints
    unmatched_rows: int


def match_scores(table: Table, votes: Votes) -> list[ItemScores]:
    """The table has some or all of the item's columns, and a column of numbers for each model."""
    items, question = votes.ratings.codebook.items, votes.ratings.codebook.question
    spelt = {name.casefold(): name for name in table}
    key = {part: spelt[part.casefold()] for part in items.key if part.casefold() in spelt}
    if not key:
        raise MonitorError(f"The scores need the item's columns: {listed(items.key)}.")
    rows = np.arange(len(table[next(iter(key.values()))]))
    if question and "question" in spelt and spelt["question"] not in key.values():
        asked = table[spelt["question"]]
        rows = np.flatnonzero([name_key(text or "") == name_key(question) for text in asked])
        if not len(rows):
            return []

    of_item, of_row = _shared_codes(table, key, rows, votes)
    is_matched = np.isin(of_row, of_item)
    if not is_matched.any():
        raise MonitorError(
            f"No row of the scores names a rated item. Write {listed(list(key))} as in the log."
        )
    # Codes follow the text of the key, so an item's fold owes nothing to either file's order.
    keys, place = np.unique(of_item, return_inverse=True)
    fold = (np.random.default_rng(0).permutation(len(keys)) % FOLDS)[place]
    found = []
    for model, numbers in _score_columns(table, {*key.values(), *items.columns}).items():
        given = is_matched & ~np.isnan(numbers[rows])
        by_key = np.full(of_item.max() + 1, np.nan)
        by_key[of_row[given]] = numbers[rows][given]
        if len(clashes := rows[given][by_key[of_row[given]] != numbers[rows][given]]):
            example = " / ".join(table[column][clashes[0]] or "" for column in key.values())
            raise MonitorError(
                f"{example!r} has two different scores in {model}.\n"
                f"Give a row for each {' + '.join(items.key)}, and a column for each model."
            )
        found.append(ItemScores(model, by_key[of_item], fold, int((~is_matched).sum())))
    return found


def _shared_codes(table: Table, key: dict[str, str], rows: Ints, votes: Votes) -> tuple[Ints, Ints]:
    """One number for each distinct key: of the rated items, and of the table's rows."""
    joined = np.zeros(len(votes.items) + len(rows), dtype=np.int64)
    for part, name in key.items():
        column = votes.ratings.codebook.items.column(part, votes.items)
        blank, unknown = len(column.names), len(column.names) + 1
        place = np.append(places_by_name(column.names), blank)
        code_of = dict(zip([*column.names, None], place.tolist(), strict=True))
        in_table = np.array([code_of.get(text, unknown) for text in table[name]], dtype=np.int64)
        joined = joined * (unknown + 1) + np.concatenate([place[column.codes], in_table[rows]])
        joined = np.unique(joined, return_inverse=True)[1]
    return joined[: len(votes.items)], joined[len(votes.items) :]


def _score_columns(table: Table, describe_items: set[str]) -> dict[str, Floats]:
    """The column named score; else every named column that holds mostly numbers."""
    others = [name for name in table if name.strip() and name not in describe_items]
    named = [name for name in others if name.casefold() == "score"]
    found = {}
    for name in named or others:
        texts = [text or "" for text in table[name]]
        numbers = np.array([_number(text) for text in texts])
        known = np.isfinite(numbers)
        odd = [texts[row] for row in np.flatnonzero(~known) if texts[row].lower() not in _NO_SCORE]
        if odd and (named or len(odd) < known.sum()):
            raise MonitorError(f"The score {odd[0]!r} in {name} is not a number. Leave it blank.")
        if known.any() and not odd:
            found[name] = numbers
    if not found:
        raise MonitorError("The scores need a column of numbers that are higher for present.")
    return found


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return np.nan
