"""Where each rater stands: the rules' verdict, after any retirements."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from monitor.alerts.lifecycle import Retirement
from monitor.findings import RaterVerdict, Verdict
from monitor.reports.cases import Episode

Outcome = Verdict | Literal["retired"]


@dataclass(frozen=True)
class Standing:
    question: str | None
    rater: str
    verdict: Outcome
    reason: str


def settle(
    verdicts: Iterable[RaterVerdict], still_open: Iterable[Episode], retired: Iterable[Retirement]
) -> list[Standing]:
    """Retiring a rater closes alerts without evidence, so their partner in one is not cleared."""
    gone = {each.rater.casefold() for each in retired}
    flagged = {(each.finding.question, name) for each in still_open for name in each.finding.raters}

    def outcome(judged: RaterVerdict) -> tuple[Outcome, str]:
        if judged.rater.casefold() in gone:
            return "retired", ""
        if judged.verdict == "breach" and (judged.question, judged.rater) not in flagged:
            return "not enough evidence", f"was {judged.reason}; alert closed"
        return judged.verdict, judged.reason

    return [Standing(each.question, each.rater, *outcome(each)) for each in verdicts]
