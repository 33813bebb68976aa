import pytest

from monitor.simulate import Streaks, TaskType
from tests.rules.one_rule import campaign, found, named

EVEN = (TaskType("all", 1, 0.5),)
SORTED = {"order": "by_label", "item_variance": 0.95, "task_types": EVEN}


@pytest.mark.parametrize(
    "scenario",
    [
        {"raters": 2},
        {"order": "queue", "speeds": (0.5, 1.5)},
        {"order": "queue", "speeds": (1.5, 0.5)},
        {"raters": 300, "items": 1200, "raters_per_item": 150},
        {"items": 8000, "raters_per_item": 1},
    ],
    ids=["two", "following", "leading", "crowd", "nothing shared"],
)
def test_a_rater_who_repeats_is_named_once(scenario):
    ratings = campaign(Streaks(start=200), **scenario)
    assert named(found("streak", ratings)) == [("rater_0",)]


@pytest.mark.parametrize(
    "scenario",
    [
        {"serial": 0.3, "item_variance": 0.02, "items": 20_000, "raters": 3},
        {"task_types": (TaskType("all", 1, 0.03),)},
        {"order": "queue", "block_spread": 1.5, "block": 100, "speeds": (0.5, 1.5)},
        {**SORTED, "speeds": (0.3, 2)},
        {**SORTED, "raters": 12, "items": 8000, "raters_per_item": 2},
        {**SORTED, "raters": 3, "joins": {1: 1500, 2: 1500}},
        {**SORTED, "items": 8000, "raters_per_item": 1, "speeds": (0.5, 1.5)},
    ],
    ids=[
        "serial",
        "rare",
        "batches",
        "sorted",
        "sorted and sparse",
        "sorted and alone",
        "unshared",
    ],
)
def test_runs_that_the_work_explains_are_no_streak(scenario):
    assert not found("streak", campaign(**scenario))


def test_a_streak_ends_after_the_rater_varies_again():
    (finding,) = found("streak", campaign(Streaks(start=300, end=800)))
    assert 5 * 290 < finding.onset.rating < finding.fired.rating < 5 * 800 < finding.ended.rating
