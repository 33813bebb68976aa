"""The sampling leak: how well one column alone predicts the majority label."""

from dataclasses import dataclass

import numpy as np

from monitor.auditing.columns import BLANK, TASK_TYPE, read_column
from monitor.auditing.votes import ABSENT, PRESENT, Votes
from monitor.config.analysis import Audit
from monitor.errors import MonitorError, suggestion
from monitor.ratings import Categories, Floats, Ints
from monitor.scales import infer_scale, label_key, name_key
from monitor.stats.intervals import Estimate
from monitor.stats.prediction import best_class_by_group, right_out_of_sample, score_guesses

DECLARED, LEARNT = "declared", "learnt out of sample"

_NO_GUESS = -1

# Folds share what they learn from, so a useless column clears its interval too often without this.
_MARGIN = 0.02


@dataclass(frozen=True)
class Leak:
    """Scored on items with two or more ratings. Tied items have no majority and are left out."""

    column: str
    values: int
    mapping: str  # DECLARED or LEARNT
    balanced_accuracy: Estimate | None
    chance: float | None
    tpr: float | None  # None, like tnr, where no label means present
    tnr: float | None
    accuracy: float | None
    n: int
    ties_left_out: int

    @property
    def beats_chance(self) -> bool:
        found = self.balanced_accuracy
        return bool(found and self.chance and found.low > self.chance + _MARGIN)


@dataclass(frozen=True)
class Guess:
    """A label guessed for each item from one column."""

    leak: Leak
    present: Floats  # 1 where it is present and 0 where absent; in between where the folds differ


def guess_baseline(votes: Votes, audit: Audit) -> Guess:
    """From the intended label where one is declared, and else from the task type."""
    if not (audit.intended or audit.intended_present):
        return learn_guess(TASK_TYPE, votes.task_types, votes)
    name = audit.intended or TASK_TYPE
    column = read_column(name, votes, audit) if audit.intended else votes.task_types
    intended = (
        _listed_as_present(name, column, votes, audit)
        if audit.intended_present
        else _named_classes(name, column, votes)
    )[column.codes]
    right = np.where(intended == _NO_GUESS, np.nan, intended == votes.majority)
    present = np.where(intended == _NO_GUESS, np.nan, intended == PRESENT)
    return Guess(_score(name, column, DECLARED, right, votes), present)


def learn_guess(name: str, column: Categories, votes: Votes) -> Guess:
    known = (column.codes[votes.decided], votes.majority[votes.decided], len(column.names))
    right = np.zeros(len(votes.items))
    right[votes.decided] = right_out_of_sample(*known)
    # Items without a majority took no part in the learning, so the full mapping is fair to them.
    unseen = best_class_by_group(*known)[column.codes] == PRESENT
    present = np.where(votes.decided, np.where(votes.majority == PRESENT, right, 1 - right), unseen)
    return Guess(_score(name, column, LEARNT, right, votes), present)


def _score(name: str, column: Categories, mapping: str, right: Floats, votes: Votes) -> Leak:
    guessed = ~np.isnan(right)
    scored = votes.decided & guessed
    found = score_guesses(votes.majority[scored], right[scored], len(votes.classes))
    return Leak(
        column=name,
        values=len(column.names),
        mapping=mapping,
        balanced_accuracy=found.balanced_accuracy,
        chance=found.chance,
        tpr=found.recall[PRESENT] if votes.has_present else None,
        tnr=found.recall[ABSENT] if votes.has_present else None,
        accuracy=found.accuracy,
        n=found.n,
        ties_left_out=int((votes.shared & ~votes.decided & guessed).sum()),
    )


def _listed_as_present(name: str, column: Categories, votes: Votes, audit: Audit) -> Ints:
    if not votes.has_present:
        raise MonitorError("`intended_present` needs labels that mean present. Give --present.")
    codebook = votes.ratings.codebook
    meanings = {value: [value] for value in column.names}
    if name == TASK_TYPE:
        meanings |= {value: [value] for value in codebook.task_types}
        for group, codes in codebook.groups.items():
            meanings[group] = [codebook.task_types[code] for code in codes]
    by_key = {name_key(value): members for value, members in meanings.items()}
    for value in audit.intended_present:
        if name_key(value) not in by_key:
            raise MonitorError(
                f"`intended_present` lists {value!r}, which is no value of {name}. "
                f"{suggestion(value, meanings)}"
            )
    listed = {member for value in audit.intended_present for member in by_key[name_key(value)]}
    return np.array([value in listed for value in column.names], dtype=np.int32)


def _named_classes(name: str, column: Categories, votes: Votes) -> Ints:
    """The column may hold the log's own labels, or any usual words for yes and no."""
    labels = votes.ratings.codebook.scale.labels
    values = [value for value in column.names if value != BLANK]
    meaning = {label_key(BLANK): _NO_GUESS}
    if votes.has_present and (own := infer_scale(dict.fromkeys(values, 1))).present:
        meaning |= dict(zip(map(label_key, own.labels), map(int, own.present), strict=True))
    meaning |= dict(zip(map(label_key, labels), votes.class_of_label.tolist(), strict=True))
    unknown = [value for value in values if label_key(value) not in meaning]
    if unknown and (votes.has_present or len(unknown) == len(values)):
        raise MonitorError(
            f"The intended label {unknown[0]!r} in {name} is not one of the labels.\n"
            f"List the values that mean present with --intended-present, or use --by {name}."
        )
    never_given = len(votes.classes)
    return np.array([meaning.get(label_key(v), never_given) for v in column.names], dtype=np.int32)
