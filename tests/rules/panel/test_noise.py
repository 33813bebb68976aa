import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from monitor.simulate import Guessing, Shift, TaskType
from tests.rules.one_rule import SCALES, campaign, found, named, table


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("raters", [3, 12])
def test_a_guesser_is_named_alone(scale, raters):
    ratings = campaign(Guessing(), raters=raters, scale=SCALES[scale], order="queue", items=1000)
    (finding,) = found("noise", ratings)
    assert (finding.raters, finding.diagnosis, finding.ended) == (("rater_0",), "noisy", None)
    assert finding.size.low < 0.1
    assert len(finding.examples) == 3


def test_a_guesser_is_found_with_two_answers_on_each_item():
    ratings = campaign(Guessing(), raters=8, items=8000, raters_per_item=2, order="queue")
    assert named(found("noise", ratings)) == [("rater_0",)]


def test_the_size_is_cohens_kappa():
    random = np.random.default_rng(0)
    truth, guesses = random.random((2, 600)) < 0.4
    (finding,) = found("noise", table(np.column_stack([truth, truth, guesses])))
    items = finding.fired.rating // 3
    assert finding.raters == ("c",)
    expected = cohen_kappa_score(truth[:items], guesses[:items])
    assert finding.size.value == pytest.approx(expected, abs=0.01)


def test_two_raters_who_stop_agreeing_are_named_together():
    ratings = campaign(Guessing(start=600), raters=2, order="queue", item_variance=0.8)
    assert named(found("noise", ratings)) == [("rater_0", "rater_1")]


def test_two_raters_who_contradict_each_other_are_named_together():
    random = np.random.default_rng(0)
    answers = random.random(300) < 0.5
    (finding,) = found(
        "noise", table(np.column_stack([answers, answers ^ (random.random(300) < 0.8)]))
    )
    assert (finding.raters, finding.diagnosis, finding.ended) == (("a", "b"), "contradicting", None)


def test_noise_ends_when_the_guessing_does():
    (finding,) = found("noise", campaign(Guessing(end=700), order="queue"))
    assert finding.ended.rating > 700 * 5


@pytest.mark.parametrize(
    ("faults", "scenario"),
    [
        pytest.param([], {"item_variance": 0.02}, id="nobody agrees"),
        pytest.param([Shift(by=0.25)], {"order": "queue"}, id="a moved threshold"),
        pytest.param([], {"order": "by_label", "speeds": (0.5, 1.5)}, id="sorted items"),
        pytest.param([], {"task_types": (TaskType("all", 1, 0.02),)}, id="a rare label"),
        pytest.param([Guessing()], {"raters_per_item": 1}, id="no shared items"),
    ],
)
def test_what_is_not_noise(faults, scenario):
    assert not found("noise", campaign(*faults, **scenario))
