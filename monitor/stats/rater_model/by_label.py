"""Unordered labels, modelled as one yes-or-no question for each label."""

import numpy as np

from monitor.ratings import Ratings
from monitor.stats.rater_model.levels import UNORDERED, obstacle
from monitor.stats.rater_model.model import RaterModel, fit_rater_model

MOST_LABELS = 12  # each costs a fit


def fit_by_label(ratings: Ratings) -> dict[str, RaterModel]:
    """A model of each label against the rest. Empty unless one model cannot hold them all."""
    ratings = ratings.standing
    scale, used = ratings.codebook.scale, np.flatnonzero(np.bincount(ratings.label))
    if obstacle(ratings) != UNORDERED or len(used) > MOST_LABELS:
        return {}
    models = {}
    for label in sorted(scale.labels[code] for code in used):
        if model := fit_rater_model(ratings.with_present(each == label for each in scale.labels)):
            models[label] = model
    return models
