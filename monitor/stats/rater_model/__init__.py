"""Each rater's severity and consistency, with the items' own strength integrated out.

Within a task type an item has a strength z ~ N(0, 1). A rater perceives c z + sqrt(1 - c^2) e,
where c is their consistency and e is standard normal noise, and answers by where that falls among
their own cuts. This is Samejima's (1969) graded response model with raters in place of test
questions, fitted by marginal likelihood (Bock and Aitkin 1981). Severity is how far a rater's cut
lies above the panel's mean cut, in standard deviations.

It assumes that, within a team and task type, no rater was dealt stronger items than another.
Importing this package imports scipy, so do it inside the function that needs it.
"""

from monitor.stats.rater_model.by_label import fit_by_label
from monitor.stats.rater_model.disagreement import WhatIf, what_if
from monitor.stats.rater_model.levels import obstacle
from monitor.stats.rater_model.model import RaterModel, fit_rater_model

__all__ = ["RaterModel", "WhatIf", "fit_by_label", "fit_rater_model", "obstacle", "what_if"]
