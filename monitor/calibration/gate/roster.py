"""Every rater's readiness, over all of a campaign's questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from monitor.calibration.gate.readiness import Readiness, basis, calibrate
from monitor.calibration.history import History
from monitor.calibration.noting import spelt_as_in_log
from monitor.calibration.timeline import fresh_starts
from monitor.campaign import Campaign
from monitor.config.analysis import Calibration
from monitor.errors import MonitorError
from monitor.scales import name_key

WORST_FIRST = ("hold", "needs more", "pass")


@dataclass(frozen=True)
class Roster:
    limits: Calibration
    judged_on: tuple[str, ...]  # anchors, gold items or shared items
    coached: tuple[str, ...]  # judged only on their answers since
    results: tuple[Readiness, ...]  # for each question and rater

    @property
    def raters(self) -> list[Readiness]:
        """Each rater as they stand on their worst question, worst first."""
        worst: dict[str, Readiness] = {}
        for each in sorted(self.results, key=lambda each: (_rank(each), -each.more)):
            worst.setdefault(each.rater, each)
        return sorted(worst.values(), key=_worst_first)

    @property
    def worst_first(self) -> list[Readiness]:
        return sorted(self.results, key=_worst_first)

    @property
    def by_question(self) -> dict[str | None, list[Readiness]]:
        """Each question's raters. Questions and raters both come worst first."""
        questions: dict[str | None, list[Readiness]] = {}
        for each in self.worst_first:
            questions.setdefault(each.question, []).append(each)
        return questions

    @property
    def all_pass(self) -> bool:
        return all(each.verdict == "pass" for each in self.results)

    def to_dict(self) -> dict[str, Any]:
        return {
            "all_pass": self.all_pass,
            **self.limits.model_dump(),
            "judged_on": list(self.judged_on),
            "coached": list(self.coached),
            "raters": [each.to_dict() for each in self.raters],
            "by_question": [each.to_dict() for each in self.results if each.question],
        }


def judge_roster(
    campaign: Campaign, limits: Calibration, history: History, only: Sequence[str] = ()
) -> Roster:
    """The raters in `only`, or else all who have not retired. All of them make up the panel."""
    questions = campaign.questions
    everyone = [rater for ratings in questions for rater in ratings.codebook.raters]
    retired = set(map(name_key, history.retired))
    chosen = set(spelt_as_in_log(only, everyone)) or {
        rater for rater in everyone if name_key(rater) not in retired
    }
    if not chosen:
        raise MonitorError("There are no raters to judge.")
    results = [each for ratings in questions for each in calibrate(ratings, limits, history.notes)]
    coached = {
        ratings.codebook.raters[code]
        for ratings in questions
        for code in fresh_starts(ratings, history.notes).nonzero()[0]
    }
    return Roster(
        limits,
        judged_on=tuple(dict.fromkeys(basis(ratings)[0] for ratings in questions)),
        coached=tuple(sorted(coached & chosen)),
        results=tuple(each for each in results if each.rater in chosen),
    )


def _rank(each: Readiness) -> int:
    return WORST_FIRST.index(each.verdict)


def _worst_first(each: Readiness) -> tuple[int, int, str]:
    return _rank(each), -each.items, each.rater
