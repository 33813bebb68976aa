"""The conclusion at the top of a page: who needs attention, and who cannot be judged yet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from monitor.findings import Severity
from monitor.reports.cases import Case, Episode, group_cases
from monitor.reports.standing import Outcome, Standing
from monitor.wording import counted, listed

Tone = Severity | Literal["clear", "unknown"]

_WORST_FIRST: tuple[Outcome, ...] = ("breach", "not enough evidence", "clear", "retired")


@dataclass(frozen=True)
class Conclusion:
    tone: Tone
    headline: str
    detail: str
    cases: tuple[Case, ...]

    @property
    def open_alerts(self) -> int:
        return sum(len(case.episodes) for case in self.cases)


def conclude(still_open: Iterable[Episode], standings: Iterable[Standing]) -> Conclusion:
    """A campaign is clear only when every rater who has not retired has been cleared."""
    cases = group_cases(still_open)
    flagged = {rater for case in cases for rater in case.raters}
    others = [each for each in _on_worst_question(standings) if each.rater not in flagged]
    tone, headline = _headline(cases, len(flagged), Counter(each.verdict for each in others))
    return Conclusion(tone, headline, _detail(others), cases)


def _on_worst_question(standings: Iterable[Standing]) -> list[Standing]:
    worst: dict[str, Standing] = {}
    for each in sorted(standings, key=lambda each: _WORST_FIRST.index(each.verdict)):
        worst.setdefault(each.rater, each)
    return list(worst.values())


def _headline(cases: Sequence[Case], flagged: int, others: Counter[Outcome]) -> tuple[Tone, str]:
    raters = flagged + others.total() - others["retired"]
    if flagged:
        verb = "needs" if flagged == 1 else "need"
        who = f"{flagged:,} of {raters:,} raters" if raters > 1 else "The only rater"
        return cases[0].gravest.severity, f"{who} {verb} attention"
    if cases:
        return cases[0].gravest.severity, f"{cases[0].who} needs attention"
    if not raters:
        return "unknown", "Every rater has retired" if others else "No ratings yet"
    if not others["clear"]:
        return "unknown", "Not enough evidence to judge anyone yet"
    if unjudged := raters - others["clear"]:
        return (
            "unknown",
            f"No open alerts, but {unjudged:,} of {raters:,} raters cannot be judged yet",
        )
    return "clear", "No rater needs attention"


def _detail(others: Sequence[Standing]) -> str:
    def who(these: Sequence[Standing]) -> str:
        names = sorted(each.rater for each in these)
        return listed(names) if len(names) <= 3 else counted(len(names), "rater")

    sentences = []
    if clear := [each for each in others if each.verdict == "clear"]:
        sentences.append(f"Clear: {who(clear)}.")
    if unjudged := [each for each in others if each.verdict == "not enough evidence"]:
        reasons = {each.reason for each in unjudged}
        why = f" ({reasons.pop()})" if len(reasons) == 1 else ""
        sentences.append(f"Not judged yet: {who(unjudged)}{why}.")
    if retired := [each for each in others if each.verdict == "retired"]:
        sentences.append(f"Retired: {who(retired)}.")
    return " ".join(sentences)
