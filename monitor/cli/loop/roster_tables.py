"""`monitor calibrate` in the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from monitor.calibration.gate.readiness import Readiness
from monitor.calibration.gate.roster import Roster
from monitor.cli.cells import say_left_out, short
from monitor.cli.terminal import heading, indented, say, table
from monitor.stats.intervals import Estimate
from monitor.wording import counted, listed, percent

MAX_RATERS = 30
MAX_REASONS = 8
OF_EACH_VERDICT = {"hold": 12, "needs more": 5, "pass": 3}  # shown of a larger crowd


def show_roster(roster: Roster) -> None:
    raters = roster.raters
    _show_terms(roster)
    shown = raters if len(raters) <= MAX_RATERS else _some_of_each_verdict(raters)
    say()
    table(["rater", "verdict", "items", "gap, points", "right"], map(_line, shown), left=2)
    say_left_out(len(shown), len(raters), "raters", "--json, or --only NAME for one.")

    totals = Counter(each.verdict for each in raters)
    heading(
        f"{counted(len(raters), 'rater')}: {totals['pass']:,} passed, {totals['hold']:,} held, "
        f"{totals['needs more']:,} undecided"
    )
    _show_reasons(raters, name_question=len({each.question for each in roster.results}) > 1)
    if totals["hold"]:
        say('After coaching, `monitor note "..." --rater NAME` gives a fresh start.', "dim")


def _show_terms(roster: Roster) -> None:
    limits = roster.limits
    say(
        f"Judged on {listed(roster.judged_on)}; where there is no gold, the panel sets the answer. "
        f"A pass needs evidence of a gap within {limits.max_gap * 100:g} points, "
        f"{limits.min_accuracy * 100:g}% right and a kappa of {limits.min_kappa:g}. "
        "Ranges are 90% intervals.",
        "dim",
    )
    if roster.coached:
        say(f"Only answers since coaching count for {listed(roster.coached)}.", "dim")


def _some_of_each_verdict(raters: Sequence[Readiness]) -> list[Readiness]:
    return [
        each
        for verdict, most in OF_EACH_VERDICT.items()
        for each in [each for each in raters if each.verdict == verdict][:most]
    ]


def _show_reasons(raters: Sequence[Readiness], *, name_question: bool) -> None:
    reasons: dict[str, list[str]] = defaultdict(list)
    for each in raters:
        if each.verdict != "pass":
            where = f" ({each.question})" if name_question else ""
            reasons[f"{each.verdict.capitalize()}, {each.reason}{where}"].append(short(each.rater))
    for reason, names in list(reasons.items())[:MAX_REASONS]:
        indented(f"{reason}: {listed(names, 3)}")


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
