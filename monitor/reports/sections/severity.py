"""Each rater's threshold, and how closely their answers follow the items."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from monitor.ratings import Ratings
from monitor.reports.team import Rater, Team
from monitor.stats.intervals import Estimate

if TYPE_CHECKING:
    from monitor.stats.rater_model import RaterModel


@dataclass(frozen=True)
class Style:
    rater: Rater
    severity: Estimate | None
    consistency: Estimate | None


@dataclass(frozen=True)
class Styles:
    answer: str  # the one that a severe rater is slow to give
    raters: list[Style]
    obstacle: str = ""  # why there are none


def rater_styles(model: "RaterModel | None", ratings: Ratings, team: Team) -> Styles:
    """Labels with no order have no model, so their commonest is set against the rest."""
    from monitor.stats.rater_model import fit_rater_model, obstacle

    measure = team.measures[0]
    answer = model.rate_of if model and model.rate_of != "present" else measure.name
    if not model:
        ratings = measure.as_present(ratings)
        model = fit_rater_model(ratings)
    fitted = {each.rater: each for each in model.raters} if model else {}
    styles = [
        Style(rater, found.severity, found.consistency)
        for rater in team.listed
        if (found := fitted.get(rater.name)) and (found.severity or found.consistency)
    ]
    if team.is_crowd:
        styles.sort(key=_concern)
    reason = "" if styles else obstacle(ratings) or "no two raters did the same kind of task"
    return Styles(answer, styles, reason)


def _concern(style: Style) -> tuple[bool, float]:
    """Those who need attention, and then those who are most surely inconsistent."""
    return style.rater.verdict != "breach", style.consistency.high if style.consistency else 1
