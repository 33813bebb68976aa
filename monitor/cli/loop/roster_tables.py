"""`monitor calibrate` in the terminal."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from monitor.calibration.gate.readiness import Readiness
from monitor.calibration.gate.roster import Roster
from monitor.cli.cells import say_left_out, short
from monitor.cli.terminal import heading, indented, say, table
from monitor.stats.intervals import Estimate
from monitor.wording import counted, listed, percent

MAX_QUESTIONS = 4
MAX_RATERS = 30
MAX_REASONS = 8
OF_EACH_VERDICT = {"hold": 12, "needs more": 5, "pass": 3}  # shown of a larger crowd
ALL_VERDICTS = "monitor export calibration"


def show_roster(roster: Roster) -> None:
    raters, questions = roster.raters, roster.by_question
    _show_terms(roster)
    for question, results in list(questions.items())[:MAX_QUESTIONS]:
        if len(questions) > 1:
            heading(f"On {_name(question)}")
        else:
            say()
        _show_table(results)
    say_left_out(MAX_QUESTIONS, len(questions), "questions, the worst", ALL_VERDICTS)

    totals = Counter(each.verdict for each in raters)
    heading(
        f"{counted(len(raters), 'rater')}: {totals['pass']:,} passed, {totals['hold']:,} held, "
        f"{totals['needs more']:,} undecided"
    )
    _show_reasons(roster.worst_first, name_question=len(questions) > 1)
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
    if len(roster.by_question) > 1:
        say("A rater must pass on every question.", "dim")
    if roster.coached:
        say(f"Only answers since coaching count for {listed(roster.coached)}.", "dim")


def _show_table(raters: Sequence[Readiness]) -> None:
    shown = raters if len(raters) <= MAX_RATERS else _some_of_each_verdict(raters)
    table(["rater", "verdict", "items", "gap, points", "right"], map(_line, shown), left=2)
    say_left_out(len(shown), len(raters), "raters", "--json, or --only NAME for one.")


def _some_of_each_verdict(raters: Sequence[Readiness]) -> list[Readiness]:
    return [
        each
        for verdict, most in OF_EACH_VERDICT.items()
        for each in [each for each in raters if each.verdict == verdict][:most]
    ]


def _show_reasons(results: Sequence[Readiness], *, name_question: bool) -> None:
    reasons: dict[str, list[str]] = defaultdict(list)
    for each in results:
        if each.verdict != "pass":
            where = f" ({_name(each.question)})" if name_question else ""
            reasons[f"{each.verdict.capitalize()}, {each.reason}{where}"].append(short(each.rater))
    for reason, names in list(reasons.items())[:MAX_REASONS]:
        indented(f"{reason}: {listed(names, 3)}")
    say_left_out(MAX_REASONS, len(reasons), "reasons", ALL_VERDICTS)


def _name(question: str | None) -> str:
    return short(question or "(unnamed)", 40)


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
