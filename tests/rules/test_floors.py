"""Agreement on anchors and accuracy on gold."""

import numpy as np
import pytest

from monitor.rules.measures.floors import floor_evidence
from monitor.simulate import FIVE_POINT, THREE_LEVEL, Guessing, TaskType
from tests.rules.one_rule import campaign, found, named, table

EVEN = (TaskType("all", 1, 0.5),)


@pytest.mark.parametrize("allowed", [0.05, 0.3, 0.6])
def test_the_likelihood_ratio_has_mean_one_at_the_floor(allowed):
    evidence, _ = floor_evidence(np.array([True, False]), allowed, 0.5, np.array([10, 10]))
    assert np.exp(evidence) @ [allowed, 1 - allowed] == pytest.approx(1)


def test_low_agreement_is_no_alert_without_anchors():
    assert not found("agreement", campaign(item_variance=0.02, order="queue"))


@pytest.mark.parametrize("raters", [3, 8, 60])
def test_one_bad_rater_on_anchors_gives_one_alert(raters):
    ratings = campaign(
        Guessing(), raters=raters, items=300, anchors=300, item_variance=0.9, task_types=EVEN
    )
    assert named(found("agreement", ratings)) == [("rater_0",)]


def test_of_two_raters_neither_is_blamed():
    ratings = campaign(Guessing(), raters=2, anchors=300, task_types=EVEN)
    assert named(found("agreement", ratings)) == [("rater_0", "rater_1")]


def test_a_team_that_disagrees_gives_one_alert():
    ratings = campaign(raters=25, items=300, anchors=300, item_variance=0.02, task_types=EVEN)
    (finding,) = found("agreement", ratings)
    assert finding.subject == "team" and "whole team" in finding.next_step


def test_anchors_sorted_by_their_answer_are_no_alert():
    ratings = campaign(anchors=600, item_variance=0.9, order="by_label", task_types=EVEN)
    assert not found("agreement", ratings)


@pytest.mark.parametrize("kind", ["agreement", "gold"])
def test_an_alert_ends_only_once_the_rater_has_improved(kind):
    scenario = {"anchors": 2000, "gold": 2000, "item_variance": 0.9, "task_types": EVEN}
    (lasting,) = found(kind, campaign(Guessing(), order="queue", **scenario))
    (passing,) = found(kind, campaign(Guessing(end=500), order="queue", **scenario))
    assert lasting.ended is None and passing.ended.rating > 5 * 500


def test_gold_counts_are_exact():
    labels = np.column_stack([np.ones(100), np.arange(100) % 4 == 0])
    (finding,) = found("gold", table(labels, gold=np.ones(200, dtype=np.int32)))
    answered = finding.fired.rating // 2
    assert finding.raters == ("b",)
    assert finding.size.value == pytest.approx(labels[:answered, 1].mean())


@pytest.mark.parametrize(
    ("scale", "answer", "is_wrong"),
    [
        (THREE_LEVEL, 1, False),
        (THREE_LEVEL, 0, True),
        (FIVE_POINT, 3, False),
        (FIVE_POINT, 4, True),
    ],
)
def test_a_near_miss_on_a_scale_is_right(scale, answer, is_wrong):
    ratings = table([[answer]] * 60, scale, gold=np.full(60, 2, dtype=np.int32))
    assert len(found("gold", ratings)) == is_wrong
