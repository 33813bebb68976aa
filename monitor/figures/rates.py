"""The rows of the rates table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.ratings import Codebook, Ints, Ratings
from monitor.stats.codes import later_in_group
from monitor.stats.intervals import Estimate, wilson
from monitor.stats.rates import count_answers, latest_by_task_type


@dataclass(frozen=True)
class Answers:
    """Some of one rater's answers, counted. Without a present set there is no rate."""

    n: int
    present: int | None
    rate: Estimate | None
    by_label: Ints


@dataclass(frozen=True)
class Rate:
    rater: str
    task_type: str | None  # a type's or a group's name; None for all the rater's work
    is_group: bool
    cumulative: Answers
    rolling: Answers


def compute_rates(ratings: Ratings, window: int) -> tuple[Rate, ...]:
    """Each rater's rows, by name: all their work, then each task type, then each group."""
    codebook = ratings.codebook
    counts = count_answers(ratings)
    # The window of any set of task types lies within the windows of its members.
    sizes = np.minimum(counts.sum(axis=2), min(window, len(ratings)))
    latest = ratings[latest_by_task_type(ratings, sizes)]
    latest_counts = count_answers(latest)

    def pooled(name: str | None, task_types: Sequence[int]) -> list[Rate]:
        rows = np.flatnonzero(np.isin(latest.task_type, task_types))
        rows = rows[later_in_group(latest.rater[rows]) < window]
        recent = count_answers(latest[rows]).sum(axis=1)
        return _rows(codebook, name, name is not None, counts[:, task_types].sum(axis=1), recent)

    rates = pooled(None, list(range(len(codebook.task_types))))
    for name, code in sorted((name, code) for code, name in enumerate(codebook.task_types)):
        rates += _rows(codebook, name, False, counts[:, code], latest_counts[:, code])
    for name, members in sorted(codebook.groups.items()):
        rates += pooled(name, sorted(set(members)))
    return tuple(sorted(rates, key=lambda rate: rate.rater))


def _rows(
    codebook: Codebook, task_type: str | None, is_group: bool, counts: Ints, recent: Ints
) -> list[Rate]:
    raters = np.flatnonzero(counts.any(axis=1))
    cumulative, rolling = _answers(codebook, counts[raters]), _answers(codebook, recent[raters])
    return [
        Rate(codebook.raters[rater], task_type, is_group, *answers)
        for rater, *answers in zip(raters, cumulative, rolling, strict=True)
    ]


def _answers(codebook: Codebook, counts: Ints) -> list[Answers]:
    n = counts.sum(axis=1)
    if codebook.scale.present is None:
        return [Answers(int(size), None, None, row) for size, row in zip(n, counts, strict=True)]
    present = counts @ np.array(codebook.scale.present, dtype=np.int64)
    rates = wilson(present, n)
    estimates = map(Estimate, rates.value.tolist(), rates.low.tolist(), rates.high.tolist())
    return list(map(Answers, n.tolist(), present.tolist(), estimates, counts))
