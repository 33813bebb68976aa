"""A before-and-after comparison turned into a verdict and a sentence."""

from monitor.calibration.effects.comparison import Comparison
from monitor.calibration.effects.readings import MIN_RATINGS, Goal, Reading
from monitor.calibration.verdicts import Effect, Outcome
from monitor.stats.intervals import Estimate
from monitor.wording import counted


def conclude(question: str | None, rater: str | None, reading: Reading, stretches: float) -> Effect:
    found, who = reading.found, rater or "The team"
    if found is None or not reading.is_usable:
        so_far = f", and has {found.before.n:,} before and {found.after.n:,} after" if found else ""
        reason = f"{who} needs {MIN_RATINGS} comparable ratings on each side of the note{so_far}."
        return Effect(question, rater, "not enough evidence", reason)
    least = -1 if reading.is_relative else 0
    before, after = (_within(each.estimate, least, 1) for each in (found.before, found.after))
    change = _within(_change(found, reading.goal, stretches), least - 1, 1 - least)
    verdict = _verdict(found, reading.goal, change, stretches)
    level = _against_colleagues if reading.is_relative else "{:.0%}".format
    summary = (
        f"{who}'s {reading.measure} was {level(found.before.mean)} over {found.before.n:,} ratings "
        f"before, and {level(found.after.mean)} over {found.after.n:,} after: a change of "
        f"{_signed_points(change.value)} ({change.low * 100:+z.0f} to "
        f"{change.high * 100:+z.0f}, allowing for regression to the mean)."
    )
    return Effect(question, rater, verdict, summary, reading.measure, before, after, change)


def _within(found: Estimate, least: float, most: float) -> Estimate:
    return Estimate(found.value, max(found.low, least), min(found.high, most))


def _change(found: Comparison, goal: Goal, stretches: float) -> Estimate:
    """The interval is wider on the side that would deny a recovery."""
    change = found.after.mean - found.before.mean
    plain, wary = found.reach(), found.reach(stretches)
    recovery_is_up = goal != "zero" or found.before.mean < 0
    recovery_is_down = goal == "none" or not recovery_is_up
    below, above = (wary if side else plain for side in (recovery_is_up, recovery_is_down))
    return Estimate(change, change - below, change + above)


def _verdict(found: Comparison, goal: Goal, change: Estimate, stretches: float) -> Outcome:
    closer = abs(found.before.mean) - abs(found.after.mean)
    gain = {"zero": closer, "higher": change.value, "none": 0}[goal]
    if gain > found.reach(stretches):
        return "improved"
    if -gain > found.reach():
        return "worsened"
    return "no clear change" if change.low <= 0 <= change.high else "changed"


def _signed_points(change: float) -> str:
    points = round(change * 100)
    sign = "+" if points > 0 else "-" if points else ""
    return sign + counted(abs(points), "point")


def _against_colleagues(gap: float) -> str:
    points = round(abs(gap) * 100)
    if not points:
        return "level with colleagues"
    return f"{counted(points, 'point')} {'above' if gap > 0 else 'below'} colleagues"
