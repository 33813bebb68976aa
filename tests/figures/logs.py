"""Small logs, written out by hand or drawn at random."""

import numpy as np

from monitor.ratings import Codebook, Ratings, Scale, find_superseded

YES_NO = Scale(("no", "yes"), present=(False, True))


def levels(count, present_from=None):
    present = None if present_from is None else tuple(n >= present_from for n in range(count))
    return Scale(tuple(map(str, range(count))), True, tuple(map(float, range(count))), present)


def from_rows(rater, item, label, scale, task_type=None, groups=None, **columns):
    rater, item, label = (np.asarray(each, dtype=np.int32) for each in (rater, item, label))
    task_type = np.zeros_like(rater) if task_type is None else np.asarray(task_type, dtype=np.int32)
    codebook = Codebook(
        raters=tuple(f"r{code:03}" for code in range(rater.max(initial=-1) + 1)),
        task_types=tuple(f"t{code}" for code in range(task_type.max(initial=0) + 1)),
        scale=scale,
        items=None,
        groups=groups or {},
    )
    return Ratings(codebook, rater, item, task_type, label, find_superseded(rater, item), **columns)


def from_matrix(matrix, scale, **columns):
    """A row for each rater and a column for each item. None or NaN is a missing rating."""
    matrix = np.array(matrix, dtype=float)
    item, rater = np.nonzero(~np.isnan(matrix.T))
    return from_rows(rater, item, matrix[rater, item], scale, **columns)


def random_matrix(seed, raters, items, labels, missing):
    random = np.random.default_rng(seed)
    truth = random.integers(labels, size=items)
    guess = random.choice(labels, (raters, items), p=random.dirichlet(np.full(labels, 3)))
    matrix = np.where(random.random((raters, items)) < 0.5, truth, guess).astype(float)
    matrix[random.random(matrix.shape) < missing] = np.nan
    return matrix
