"""The conclusion at the top of a page: who needs attention, and who cannot be judged yet."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from monitor.alerts import Alert
from monitor.findings import Finding, RaterVerdict, Severity, Verdict
from monitor.wording import counted, listed

Tone = Severity | Literal["clear", "unknown"]

_WORST_FIRST: tuple[Verdict, ...] = ("breach", "not enough evidence", "clear")
_SUBJECTS = {"stale": "The feed of ratings", "health": "The monitor"}


@dataclass(frozen=True)
class Episode:
    """A finding, with its alert where the scheduled job has raised one."""

    finding: Finding
    alert: Alert | None = None


@dataclass(frozen=True)
class Case:
    """The open episodes about the same raters, gravest first."""

    raters: tuple[str, ...]
    episodes: tuple[Episode, ...]

    @property
    def gravest(self) -> Finding:
        return self.episodes[0].finding

    @property
    def who(self) -> str:
        if self.raters:
            return listed(self.raters, 3)
        return _SUBJECTS.get(self.gravest.kind, "The whole team")

    @property
    def diagnoses(self) -> list[str]:
        return list(dict.fromkeys(episode.finding.diagnosis for episode in self.episodes))


@dataclass(frozen=True)
class Conclusion:
    tone: Tone
    headline: str
    detail: str
    cases: tuple[Case, ...]

    @property
    def open_alerts(self) -> int:
        return sum(len(case.episodes) for case in self.cases)


def settle(verdicts: Iterable[RaterVerdict], episodes: Iterable[Episode]) -> list[RaterVerdict]:
    """Retiring a rater closes alerts without evidence: nobody in them is in breach, or clear."""
    flagged = {rater for episode in episodes for rater in episode.finding.raters}
    return [
        replace(each, verdict="not enough evidence", reason=f"was {each.reason}; alert closed")
        if each.verdict == "breach" and each.rater not in flagged
        else each
        for each in verdicts
    ]


def conclude(episodes: Iterable[Episode], verdicts: Iterable[RaterVerdict]) -> Conclusion:
    """From the open episodes. A campaign is clear only when every rater has been cleared."""
    cases, standing = group_cases(episodes), _worst_verdicts(verdicts)
    flagged = {rater for case in cases for rater in case.raters}
    others = [each for each in standing.values() if each.rater not in flagged]
    tone, headline = _headline(cases, len(flagged), Counter(each.verdict for each in others))
    return Conclusion(tone, headline, _detail(others), cases)


def group_cases(episodes: Iterable[Episode]) -> tuple[Case, ...]:
    """The gravest case first, and among equals the one with the most findings."""
    about: dict[tuple[str, ...], list[Episode]] = defaultdict(list)
    # Guessing leads among equals: no talk about thresholds will help until it has stopped.
    for episode in sorted(
        episodes, key=lambda each: (-_gravity(each.finding), each.finding.kind != "noise")
    ):
        finding = episode.finding
        about[finding.raters or ("", finding.kind)].append(episode)
    cases = [Case(each[0].finding.raters, tuple(each)) for each in about.values()]
    return tuple(sorted(cases, key=lambda case: (-_gravity(case.gravest), -len(case.episodes))))


def _gravity(finding: Finding) -> int:
    return get_args(Severity).index(finding.severity)


def _worst_verdicts(verdicts: Iterable[RaterVerdict]) -> dict[str, RaterVerdict]:
    worst: dict[str, RaterVerdict] = {}
    for each in sorted(verdicts, key=lambda each: _WORST_FIRST.index(each.verdict)):
        worst.setdefault(each.rater, each)
    return worst


def _headline(cases: Sequence[Case], flagged: int, others: Counter[Verdict]) -> tuple[Tone, str]:
    raters = flagged + others.total()
    if flagged:
        verb = "needs" if flagged == 1 else "need"
        who = f"{flagged:,} of {raters:,} raters" if raters > 1 else "The only rater"
        return cases[0].gravest.severity, f"{who} {verb} attention"
    if cases:
        return cases[0].gravest.severity, f"{cases[0].who} needs attention"
    if not raters:
        return "unknown", "No ratings yet"
    if not others["clear"]:
        return "unknown", "Not enough evidence to judge anyone yet"
    if unjudged := raters - others["clear"]:
        return (
            "unknown",
            f"No open alerts, but {unjudged:,} of {raters:,} raters cannot be judged yet",
        )
    return "clear", "No rater needs attention"


def _detail(others: Sequence[RaterVerdict]) -> str:
    def who(these: Sequence[RaterVerdict]) -> str:
        names = sorted(each.rater for each in these)
        return listed(names) if len(names) <= 3 else counted(len(names), "rater")

    sentences = []
    if clear := [each for each in others if each.verdict == "clear"]:
        sentences.append(f"Clear: {who(clear)}.")
    if unjudged := [each for each in others if each.verdict != "clear"]:
        reasons = {each.reason for each in unjudged}
        why = f" ({reasons.pop()})" if len(reasons) == 1 else ""
        sentences.append(f"Not judged yet: {who(unjudged)}{why}.")
    return " ".join(sentences)
