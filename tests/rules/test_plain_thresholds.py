import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

import monitor
from monitor.simulate import FIVE_POINT, UNLIKELY, Guessing, Shift, TaskType, classes
from tests.rules.one_rule import campaign, found, named, table

EVEN = (TaskType("all", 1, 0.4),)


def test_a_twenty_point_gap_in_the_voicenet_opening_names_user_0_and_user_1(shared_data):
    rule = {"kind": "plain_gap", "above": "20%", "task_types": ["unlikely"]}
    log = [shared_data / "voicenet-opening.csv", shared_data / "voicenet-later.csv"]
    result = monitor.check(log, rules={"twenty": rule}, groups={"unlikely": list(UNLIKELY)})
    alerts = [each for each in result.to_dict()["alerts"] if each["rule"] == "twenty"]
    (alert,) = [each for each in alerts if each["raters"] == ["user_0", "user_1"]]
    assert alert["at_rating"] <= 900
    assert (alert["kind"], sorted(alert["task_types"])) == ("gap", sorted(UNLIKELY))


def test_a_gap_fires_once_both_raters_have_enough_ratings():
    (finding,) = found("plain_gap", table([[1, 0]] * 40), above=0.2, min_n=30)
    assert (finding.raters, finding.fired.rating, finding.size.value) == (("a", "b"), 60, 1)


def test_a_gap_equal_to_the_limit_is_within_it():
    labels = np.tile([[1, 1], [1, 1], [1, 0], [0, 0], [0, 0]], (20, 1))
    assert not found("plain_gap", table(labels), above=0.3, window=10, min_n=10)
    assert found("plain_gap", table(labels), above=0.19, window=10, min_n=10)


def test_a_task_mix_is_no_gap():
    ratings = campaign(items=3000, specialists={0: "ultimate"})
    assert not found("plain_gap", ratings, above=0.2, min_n=200)


def test_one_outlier_among_thirty_gives_one_alert():
    ratings = campaign(Shift(by=0.45), raters=30, items=800, task_types=EVEN)
    (finding,) = found("plain_gap", ratings, above=0.3, min_n=150)
    assert finding.subject == "rater_0"


@pytest.mark.parametrize(
    ("kind", "rule", "fault"),
    [
        ("plain_gap", {"above": 0.2}, Shift(by=0.2)),
        ("plain_rate", {"above": 0.6, "raters": ["rater_0"]}, Shift(by=0.2)),
        ("plain_agreement", {"below": 0.4}, Shift(by=0)),
    ],
)
def test_a_figure_that_hovers_at_its_threshold_does_not_flap(kind, rule, fault):
    ratings = campaign(fault, raters=2, items=8000, task_types=EVEN, offset=0, order="queue")
    assert 1 <= len(found(kind, ratings, window=100, **rule)) <= 3


def test_a_rate_fires_where_pandas_says_and_ends_a_window_after_its_last_crossing():
    labels = np.random.default_rng(0).random(600) < np.repeat([0.3, 0.9, 0.2], 200)
    crossings = np.flatnonzero(pd.Series(labels).rolling(50, 20).mean() > 0.7) + 1
    (finding,) = found("plain_rate", table(labels[:, None]), above=0.7, window=50, min_n=20)
    assert (finding.fired.rating, finding.ended.rating) == (crossings[0], crossings[-1] + 50)
    assert finding.diagnosis == "lenient"


def test_a_holiday_is_no_recovery():
    ratings = table([[1, 0, 0]] * 500)
    ratings = ratings[(ratings.rater > 0) | (ratings.item < 50)]
    for kind, rule in [("plain_rate", {"above": 0.9}), ("plain_gap", {"above": 0.2})]:
        (finding,) = found(kind, ratings, window=40, **rule)
        assert finding.ended is None


def test_without_a_present_set_each_label_has_a_rate():
    labels = np.column_stack([np.arange(90) % 3, np.full(90, 2)])
    (finding,) = found("plain_rate", table(labels, classes(3)), above=0.6)
    assert finding.raters == ("b",) and "class_2" in finding.summary


@pytest.mark.parametrize(("scale", "weights"), [(classes(5), None), (FIVE_POINT, "quadratic")])
def test_the_rolling_kappa_is_scikit_learns(scale, weights):
    labels = np.random.default_rng(1).integers(5, size=(200, 2))
    labels[:100, 1] = labels[:100, 0]
    (finding,) = found("plain_agreement", table(labels, scale), below=0.5, window=40)
    end = finding.fired.rating // 2
    before, at = (cohen_kappa_score(*labels[n - 40 : n].T, weights=weights) for n in (end - 1, end))
    assert before >= 0.5 > at == pytest.approx(finding.size.value)


def test_declared_anchors_are_all_that_agreement_counts():
    ratings = campaign(Guessing(), item_variance=0.9, anchors=20)
    assert not found("plain_agreement", ratings, below=0.3)
    ratings = campaign(Guessing(), item_variance=0.9, anchors=100)
    assert named(found("plain_agreement", ratings, below=0.3)) == [("rater_0",)]
