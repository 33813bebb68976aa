"""A model's scores against the labels, always beside what the sampling alone would get."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from monitor.auditing.categories import Masks
from monitor.auditing.leak import Guess
from monitor.auditing.score_file import ItemScores
from monitor.auditing.slices import named_groups, whole
from monitor.auditing.votes import PRESENT, TIE, Votes
from monitor.ratings import Categories, Floats, Ints
from monitor.stats.intervals import Estimate
from monitor.stats.prediction import above_fitted_threshold, score_counts, spearman
from monitor.stats.reliability import FEWEST_ITEMS


@dataclass(frozen=True)
class Performance:
    """Balanced accuracies on the same items. Thresholds are fitted on the other folds."""

    name: str
    n: int
    balanced_accuracy: Estimate | None  # with one threshold for all items
    with_category_thresholds: Estimate | None
    baseline: Estimate | None

    @property
    def best(self) -> Estimate | None:
        found = filter(None, (self.balanced_accuracy, self.with_category_thresholds))
        return max(found, key=lambda each: each.value, default=None)


@dataclass(frozen=True)
class ModelAudit:
    model: str
    unscored_items: int  # have a majority, but no score
    unmatched_rows: int  # of the scores, that name no rated item
    overall: Performance  # against the majority
    within: dict[str, tuple[Performance, ...]]  # by column: task type, category, breakdowns
    by_group: tuple[Performance, ...]  # of task types
    by_rater: tuple[Performance, ...]  # against each rater's own answers
    rater_spread: tuple[float, float] | None  # the lowest and highest of those
    spearman_with_alpha: float | None  # over categories, each with its own threshold
    spearman_with_unanimity: float | None


def audit_model(
    scores: ItemScores,
    votes: Votes,
    baseline: Guess,
    columns: Mapping[str, Categories],
    masks: Masks | None,
) -> ModelAudit:
    """`columns` are those to report within. They include the column of the masks."""
    per_category = _guess(scores, votes, columns[masks.column]) if masks else None
    guesses = [_guess(scores, votes, whole(votes)), per_category, baseline.present]
    scored = ~np.isnan(scores.score)

    def against_majority(column: Categories) -> list[Performance]:
        items = np.flatnonzero(scored & votes.decided & (column.codes >= 0))
        return _measure(column.names, column.codes[items], votes.majority[items], items, guesses)

    within = {name: tuple(against_majority(column)) for name, column in columns.items()}
    rows, ratings = scored[votes.item_of_rating], votes.ratings
    answers = (ratings.rater[rows], votes.cast[rows], votes.item_of_rating[rows])
    by_rater = [each for each in _measure(ratings.codebook.raters, *answers, guesses) if each.n]
    with_alpha, with_unanimity = (
        _correlations(within[masks.column], masks) if masks else (None, None)
    )
    return ModelAudit(
        model=scores.model,
        unscored_items=int((votes.decided & ~scored).sum()),
        unmatched_rows=scores.unmatched_rows,
        overall=against_majority(whole(votes))[0],
        within=within,
        by_group=tuple(against_majority(group)[0] for group in named_groups(votes)),
        by_rater=tuple(sorted(by_rater, key=_lowest_first)),
        rater_spread=_spread(by_rater),
        spearman_with_alpha=with_alpha,
        spearman_with_unanimity=with_unanimity,
    )


def _spread(by_rater: Sequence[Performance]) -> tuple[float, float] | None:
    values = [
        each.balanced_accuracy.value
        for each in by_rater
        if each.balanced_accuracy and each.n >= FEWEST_ITEMS
    ]
    return (min(values), max(values)) if len(values) > 1 else None


def _lowest_first(result: Performance) -> tuple[float, str]:
    return result.balanced_accuracy.value if result.balanced_accuracy else np.inf, result.name


def _guess(scores: ItemScores, votes: Votes, groups: Categories) -> Floats:
    """1 for present, by item."""
    scored = ~np.isnan(scores.score)
    # Without shared items there is no majority to fit to, and the lone answers have to do.
    teaches = votes.decided if votes.decided.any() else votes.majority != TIE
    guess = np.full(len(scored), np.nan)
    guess[scored] = above_fitted_threshold(
        scores.score[scored],
        np.where(teaches, votes.majority, -1)[scored],
        groups.codes[scored],
        scores.fold[scored],
    )
    return guess


def _measure(
    names: tuple[str, ...], group: Ints, truth: Ints, item: Ints, guesses: list[Floats | None]
) -> list[Performance]:
    """Each entry of `group`, `truth` and `item` is one answer to be guessed."""
    cell = group.astype(np.int64) * 2 + truth

    def by_group(guess: Floats | None) -> list[Estimate | None]:
        if guess is None:
            return [None] * len(names)
        right = np.where(truth == PRESENT, guess[item], 1 - guess[item])
        made = ~np.isnan(right)
        counts = np.bincount(cell[made], minlength=2 * len(names)).reshape(-1, 2)
        hits = np.bincount(cell[made], right[made], 2 * len(names)).reshape(-1, 2)
        return [score_counts(*each).balanced_accuracy for each in zip(counts, hits, strict=True)]

    sizes = np.bincount(group, minlength=len(names)).tolist()
    return [Performance(*row) for row in zip(names, sizes, *map(by_group, guesses), strict=True)]


def _correlations(
    results: Sequence[Performance], masks: Masks
) -> tuple[float | None, float | None]:
    found = {each.name: each.with_category_thresholds for each in results}
    figures = [
        (score.value, each.alpha.value if each.alpha else None, each.unanimity)
        for each in masks.judged
        if (score := found[each.name])
    ]
    accuracy, alpha, unanimity = np.array(figures, dtype=float).reshape(-1, 3).T
    return spearman(accuracy, alpha), spearman(accuracy, unanimity)
