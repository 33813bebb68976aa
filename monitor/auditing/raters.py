"""Each rater's severity and consistency, and how closely the majority tracks them."""

from dataclasses import dataclass

import numpy as np

from monitor.auditing.causes import RaterModels
from monitor.auditing.votes import TIE, Votes
from monitor.stats.intervals import Estimate, wilson

_SHRINK = 10  # items' worth of the usual, to keep a rater with two ratings from the list's ends


@dataclass(frozen=True)
class Rater:
    """With unordered labels a rater has a severity for each label, and so none here."""

    rater: str
    ratings: int
    severity: Estimate | None
    consistency: Estimate | None
    majority_items: int  # with three or more ratings and a majority, this rater's vote included
    with_majority: Estimate | None


@dataclass(frozen=True)
class Severity:
    """How readily one rater gives one answer, on typical items."""

    rater: str
    answer: str
    task_type: str | None  # None is all of the rater's work
    ratings: int
    severity: Estimate | None
    rate: float
    panel_rate: float


def describe_raters(votes: Votes, models: RaterModels) -> tuple[Rater, ...]:
    """Strictest first, or else furthest from the majority first."""
    ratings, names = votes.ratings, votes.ratings.codebook.raters
    # Two ratings have a majority only when they agree, which would flatter both raters.
    majority = np.where(votes.size > 2, votes.majority, TIE)[votes.item_of_rating]
    counts, judged, agreed = (
        np.bincount(ratings.rater[rows], minlength=len(names))
        for rows in (slice(None), majority != TIE, majority == votes.cast)
    )
    with_majority = wilson(agreed, judged)
    only_model = models.values() if len(models) == 1 else ()
    traits = {each.rater: each for model in only_model for each in model.raters}
    raters = [
        Rater(
            rater=name,
            ratings=int(counts[code]),
            severity=traits[name].severity if traits else None,
            consistency=traits[name].consistency if traits else None,
            majority_items=int(judged[code]),
            with_majority=with_majority.at(code),
        )
        for code, name in enumerate(names)
        if counts[code]
    ]
    usual = agreed.sum() / max(judged.sum(), 1)
    closeness = dict(zip(names, (agreed + _SHRINK * usual) / (judged + _SHRINK), strict=True))
    return tuple(sorted(raters, key=lambda r: (_leniency(r), closeness[r.rater], r.rater)))


def list_severities(models: RaterModels) -> tuple[Severity, ...]:
    """Over each rater's whole work, and on each task type where there are several."""
    found = []
    for answer, model in models.items():
        found += [
            Severity(t.rater, answer, None, t.ratings, t.severity, t.rate, t.panel_rate)
            for t in model.raters
        ]
        if len({each.task_type for each in model.by_task_type}) > 1:
            found += [Severity(answer=answer, **vars(each)) for each in model.by_task_type]
    return tuple(sorted(found, key=lambda each: (each.rater, each.answer, each.task_type or "")))


def _leniency(rater: Rater) -> float:
    # Rounded, so that raters who answered alike go by name and not by the last bits of a sum.
    return -round(rater.severity.value, 6) if rater.severity else np.inf
