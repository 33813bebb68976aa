"""How a question's labels become the ordered levels that the model needs."""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Ints, Ratings

# Each level costs every rater a parameter, so a slider's neighbouring values are merged.
MOST_LEVELS = 11

UNORDERED = "the labels have no order, and none is declared present"


@dataclass(frozen=True)
class Levels:
    """Cut k lies between levels k and k + 1. Severity is measured at the `pivot` cut."""

    of_label: Ints  # -1 for a label that nobody gave
    names: tuple[str, ...]
    pivot: int
    pivot_is_present: bool  # otherwise it is the cut nearest the median answer


def obstacle(ratings: Ratings) -> str | None:
    """Why the model does not apply to these standing ratings, if it does not."""
    scale = ratings.codebook.scale
    answers = ratings.label if ratings.present is None else ratings.present
    kinds = np.count_nonzero(np.bincount(answers))
    if np.count_nonzero(np.bincount(ratings.rater)) < 2:
        return "it takes two raters"
    if kinds < 2:
        return "every answer is the same"
    if kinds > 2 and not scale.ordinal:
        return UNORDERED
    return None


def find_levels(ratings: Ratings) -> Levels:
    scale = ratings.codebook.scale
    if scale.present is not None and not (scale.ordinal and _rises(scale.present)):
        return Levels(scale.classes, scale.class_names, 0, True)

    counts = np.bincount(ratings.label, minlength=len(scale.labels))
    used = np.flatnonzero(counts)
    if not scale.ordinal:
        used = np.array(sorted(used, key=lambda label: scale.labels[label]))
    below = (np.cumsum(counts[used]) - counts[used]) / len(ratings)
    if scale.present is None:
        first_high = 1 + int(np.abs(below[1:] - 0.5).argmin())
    else:
        first_high = int(np.array(scale.present)[used].argmax())

    band = np.arange(len(used)) if len(used) <= MOST_LEVELS else (below * (MOST_LEVELS - 1)) // 1
    level = np.unique(band + (np.arange(len(used)) >= first_high), return_inverse=True)[1]
    of_label = np.full(len(scale.labels), -1, dtype=np.int32)
    of_label[used] = level
    members = [[scale.labels[code] for code in used[level == k]] for k in range(level.max() + 1)]
    names = tuple(each[0] if len(each) == 1 else f"{each[0]} to {each[-1]}" for each in members)
    return Levels(of_label, names, int(level[first_high]) - 1, scale.present is not None)


def _rises(present: tuple[bool, ...]) -> bool:
    return list(present) == sorted(present)
