"""`monitor calibrate` in the terminal."""

from collections import Counter

from monitor.calibration.gate import Readiness
from monitor.calibration.roster import Roster
from monitor.cli.cells import short
from monitor.cli.terminal import heading, indented, say, table
from monitor.stats.intervals import Estimate
from monitor.wording import counted, listed, percent

MAX_RATERS = 30
MAX_REASONS = 8
OF_EACH_VERDICT = {"hold": 12, "needs more": 5, "pass": 3}  # shown of a larger crowd


def show_roster(roster: Roster) -> None:
    limits, raters = roster.limits, roster.raters
    say(
        f"Judged on {listed(roster.judged_on)}; where there is no gold, the panel sets the answer. "
        f"A pass needs evidence of a gap within {limits.max_gap * 100:g} points, "
        f"{limits.min_accuracy * 100:g}% right and a kappa of {limits.min_kappa:g}. "
        "Ranges are 90% intervals.",
        "dim",
    )
    if roster.coached:
        say(f"Only answers since coaching count for {listed(roster.coached)}.", "dim")
    totals, shown = Counter[str](), []
    for each in raters:
        totals[each.verdict] += 1
        if len(raters) <= MAX_RATERS or totals[each.verdict] <= OF_EACH_VERDICT[each.verdict]:
            shown.append(each)
    say()
    table(["rater", "verdict", "items", "gap, points", "right"], map(_line, shown), left=2)
    if len(shown) < len(raters):
        say(f"{len(shown)} of {len(raters):,} raters. All: --json, or --only NAME for one.", "dim")

    several_questions = len({each.question for each in roster.results}) > 1
    reasons: dict[str, list[str]] = {}
    for each in raters:
        if each.verdict != "pass":
            where = f" ({each.question})" if several_questions else ""
            reasons.setdefault(f"{each.verdict.capitalize()}, {each.reason}{where}", []).append(
                short(each.rater)
            )
    heading(
        f"{counted(len(raters), 'rater')}: {totals['pass']:,} passed, {totals['hold']:,} held, "
        f"{totals['needs more']:,} undecided"
    )
    for reason, names in list(reasons.items())[:MAX_REASONS]:
        indented(f"{reason}: {listed(names, 3)}")
    if totals["hold"]:
        say('After coaching, `monitor note "..." --rater NAME` gives a fresh start.', "dim")


def _line(each: Readiness) -> list[str]:
    verdict = f"needs {each.more:,} more" if each.more else each.verdict
    return [
        short(each.rater, 18),
        verdict,
        f"{each.items:,}",
        _gap(each.gap),
        _right(each.accuracy),
    ]


def _gap(gap: Estimate | None) -> str:
    if gap is None:
        return "-"
    return f"{gap.value * 100:+z.0f} ({gap.low * 100:+z.0f} to {gap.high * 100:+z.0f})"


def _right(accuracy: Estimate | None) -> str:
    if accuracy is None:
        return "-"
    return f"{percent(accuracy.value)} ({accuracy.low * 100:.0f}-{accuracy.high * 100:.0f})"
