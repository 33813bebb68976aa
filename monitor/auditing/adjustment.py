"""Labels adjusted for the raters that each item happened to get."""

from dataclasses import dataclass

import numpy as np

from monitor.auditing.causes import RaterModels, why_no_split
from monitor.auditing.votes import TIE, Votes
from monitor.ratings import NO_GOLD, Bools, Categories, Floats, Ints
from monitor.stats.prediction import right_out_of_sample, score_guesses


@dataclass(frozen=True)
class Adjusted:
    """By rated item, but for `of_class`."""

    label: Categories
    probability: Floats  # of that label
    of_class: Ints  # each of the votes' classes as one of the names in `label`, or as none
    present: Floats | None = None  # the probability of present
    level: Categories | None = None  # on the ordinal scale, where `label` is present or absent


@dataclass(frozen=True)
class Adjustment:
    """What adjusting does to the labels."""

    items: int
    changed: int  # of those with a majority
    ties_settled: int
    task_type_baseline: float | None  # the task type's balanced accuracy on the adjusted labels
    gold_items: int
    majority_right: float | None  # on the gold items; a tie gets what a draw would expect
    adjusted_right: float | None


def adjust(votes: Votes, models: RaterModels) -> Adjusted | None:
    """None where `why_no_split` names a reason. Gold is never used."""
    if why_no_split(votes, models):
        return None
    if len(models) > 1:
        return _likeliest_label(votes, models)
    [model] = models.values()
    found = model.adjusted_labels()
    level = Categories(found.level, found.names)
    if not votes.has_present:
        return Adjusted(level, found.probability, model.design.levels.of_label)
    present = found.above_pivot
    return Adjusted(
        label=Categories((present > 0.5).astype(np.int32), votes.classes),
        probability=np.maximum(present, 1 - present),
        of_class=np.arange(2),
        present=present,
        level=level if len(level.names) > 2 else None,
    )


def summarise(votes: Votes, adjusted: Adjusted) -> Adjustment:
    label, tied = adjusted.label.codes, votes.majority == TIE
    gold = _gold(votes)
    known = gold != NO_GOLD
    right = adjusted.of_class[gold]

    def on_gold(is_right: Floats | Bools) -> float | None:
        return float(is_right[known].mean()) if known.any() else None

    # Where a long scale was merged into bands, the majority too need only be in the right band.
    leads_and_is_right = votes.leads & (
        adjusted.of_class[votes.cast] == right[votes.item_of_rating]
    )
    return Adjustment(
        items=len(label),
        changed=int((~tied & (adjusted.of_class[votes.majority] != label)).sum()),
        ties_settled=int(tied.sum()),
        task_type_baseline=_task_type_baseline(votes, adjusted.label),
        gold_items=int(known.sum()),
        majority_right=on_gold(votes.got(leads_and_is_right) / votes.got(votes.leads)),
        adjusted_right=on_gold(label == right),
    )


def _likeliest_label(votes: Votes, models: RaterModels) -> Adjusted:
    chances = np.stack([each.adjusted_labels().above_pivot for each in models.values()]) + 1e-12
    code = np.array([votes.classes.index(label) for label in models])
    label = Categories(code[chances.argmax(axis=0)], votes.classes)
    return Adjusted(label, chances.max(axis=0) / chances.sum(axis=0), np.arange(len(votes.classes)))


def _task_type_baseline(votes: Votes, label: Categories) -> float | None:
    """Noisy raters leave the model leaning on each task type's usual answer. This shows it."""
    types, truth = votes.task_types, label.codes[votes.decided]
    right = right_out_of_sample(types.codes[votes.decided], truth, len(types.names))
    found = score_guesses(truth, right, len(label.names)).balanced_accuracy
    return found.value if found and len(types.names) > 1 else None


def _gold(votes: Votes) -> Ints:
    gold, given = np.full(len(votes.items), NO_GOLD), votes.ratings.gold
    if given is not None:
        known = given != NO_GOLD
        np.maximum.at(gold, votes.item_of_rating[known], votes.class_of_label[given[known]])
    return gold
