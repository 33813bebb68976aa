"""Which of the alphas speaks for a scale, and how to read it."""

from monitor.ratings import Scale
from monitor.stats.agreement import Agreement
from monitor.stats.intervals import Estimate

# Krippendorff's (2004) bars for relying on data, and for drawing tentative conclusions.
RELIABLE, TENTATIVE = 0.8, 0.667

# A conclusion on fewer items than this would owe more to chance, or to a prior, than to the log.
FEWEST_ITEMS = 30


def main_alpha(found: Agreement, scale: Scale) -> Estimate | None:
    if scale.present is not None:
        return found.alpha_present
    return found.alpha_ordinal if scale.ordinal else found.alpha


def alpha_basis(scale: Scale) -> str:
    """What `main_alpha` compares."""
    if scale.present is not None:
        return "present or not"
    return "the ordered labels" if scale.ordinal else "the labels as given"
