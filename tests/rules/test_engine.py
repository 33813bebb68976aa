from dataclasses import replace

import numpy as np
import pytest

from monitor.config import load_settings
from monitor.rules import assess
from monitor.rules.detector import RuleKind
from monitor.rules.kinds import KINDS
from monitor.simulate import UNLIKELY, Guessing, Shift
from tests.rules.one_rule import campaign, found, named

LENIENT = Shift(by=0.35, task_types=UNLIKELY)


def verdicts(ratings):
    return {each.rater: each.verdict for each in assess(ratings, load_settings()).verdicts}


@pytest.mark.parametrize("questions", [1, 3])
def test_the_rules_of_all_questions_share_one_budget(questions, monkeypatch):
    budgets = []

    def recording(kind):
        def start(setup):
            budgets.append(setup.budget)
            return kind.detector(setup)

        return RuleKind(start, kind.reported_as, kind.weight)

    for name, kind in KINDS.items():
        monkeypatch.setitem(KINDS, name, recording(kind))
    settings = load_settings(false_alarm_budget="2%", rules={"guessing": "off"})
    assess(campaign(items=10), settings, questions=questions)
    assert sum(budgets) == pytest.approx(0.02 / questions)


def test_a_smaller_budget_waits_for_more_evidence():
    ratings = campaign(Shift(by=0.2), items=1000)
    loose, tight = (
        assess(ratings, load_settings(false_alarm_budget=budget)).findings[0].fired.rating
        for budget in (0.05, 1e-6)
    )
    assert loose < tight


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tolerance", [0, 1])
@pytest.mark.parametrize("budget", [1e-9, 0.5])
def test_extreme_settings_give_sane_findings(tolerance, budget):
    rules = {name: {"tolerance": tolerance} for name in ("rater-gap", "rater-drift")}
    settings = load_settings(false_alarm_budget=budget, rules=rules)
    findings = assess(campaign(LENIENT, items=800), settings).findings
    assert (("rater_0",) in named(findings)) == (tolerance == 0)


def test_raters_outside_a_scope_are_a_reference_but_are_never_flagged():
    ratings = campaign(LENIENT, items=600)
    assert named(found("gap", ratings, raters=["RATER_0"])) == [("rater_0",)]
    assert not found("gap", ratings, raters=["rater_1"])


def test_a_rule_sees_only_its_task_types_and_groups():
    ratings = campaign(LENIENT, items=600)
    unlikely = tuple(ratings.codebook.task_types.index(name) for name in UNLIKELY)
    ratings = replace(ratings, codebook=replace(ratings.codebook, groups={"unlikely": unlikely}))
    assert not found("gap", ratings, task_types=["affirmative"])
    (finding,) = found("gap", ratings, task_types=["unlikely"])
    assert set(finding.task_types) <= set(UNLIKELY)


def test_a_rule_sees_only_its_questions():
    ratings = campaign(LENIENT, items=600)
    ratings = replace(ratings, codebook=replace(ratings.codebook, question="Tone"))
    assert found("gap", ratings, questions=["tone"])[0].question == "Tone"
    assert not found("gap", ratings, questions=["topic"])


def test_looking_less_often_dates_a_finding_at_the_next_look():
    ratings = campaign(LENIENT, items=600)
    exact, late = (assess(ratings, load_settings(), every=n).findings[0] for n in (None, 1000))
    assert exact.fired.rating < late.fired.rating == 1000
    assert late.fired.time == ratings.time_of(999)


def test_superseded_answers_are_not_judged():
    ratings = campaign(LENIENT, items=600)
    is_lenient = ratings.rater == ratings.codebook.raters.index("rater_0")
    assert not found("gap", replace(ratings, superseded=is_lenient))


def test_each_rater_is_in_breach_clear_or_undecided():
    ratings = campaign(LENIENT, items=800, joins={4: 780})
    assert verdicts(ratings[: np.searchsorted(ratings.time, ratings.time[3200])]) == {
        "rater_0": "breach",
        "rater_1": "clear",
        "rater_2": "clear",
        "rater_3": "clear",
        "rater_4": "not enough evidence",
    }


def test_a_lone_rater_is_never_called_clear():
    (verdict,) = assess(campaign(raters=1), load_settings()).verdicts
    assert verdict.verdict == "not enough evidence"
    assert verdict.reason == "no colleague to compare with"


def test_a_likely_guesser_is_not_called_clear_while_proof_is_lacking():
    ratings = campaign(Guessing(), items=170, order="queue")
    assessment = assess(ratings, load_settings(false_alarm_budget=1e-12))
    undecided = [each.rater for each in assessment.verdicts if each.verdict != "clear"]
    assert not assessment.findings
    assert undecided == ["rater_0"]
