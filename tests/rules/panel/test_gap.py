from dataclasses import replace

import numpy as np
import pytest

from monitor.ratings import Categories
from monitor.rules.panel import stretches
from monitor.simulate import UNLIKELY, Shift, Streaks, TaskType, classes
from tests.rules.one_rule import SCALES, campaign, found, in_pieces, named, only, table

LENIENT = Shift(by=0.3, task_types=UNLIKELY)
BATCHES = {"order": "queue", "block_spread": 0.6}


def with_vendors(ratings, *offshore):
    codes = np.array(
        [int(name.removeprefix("rater_")) in offshore for name in ratings.codebook.raters]
    )
    traits = {"vendor": Categories(codes.astype(np.int32), ("north", "south"))}
    return replace(ratings, codebook=replace(ratings.codebook, traits=traits))


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("order", ["own", "queue"])
def test_one_outlier_gives_one_lasting_alert(scale, order):
    (finding,) = found("gap", campaign(LENIENT, scale=SCALES[scale], order=order, items=1200))
    assert finding.raters == ("rater_0",)
    assert finding.diagnosis == ("label bias" if scale == "classes" else "lenient")
    assert finding.ended is None
    assert len(finding.examples) == 3


@pytest.mark.parametrize("raters", [3, 4, 30])
@pytest.mark.parametrize("order", ["own", "queue"])
def test_a_gross_outlier_does_not_make_colleagues_outliers(raters, order):
    ratings = campaign(Shift(by=0.6, task_types=UNLIKELY), raters=raters, order=order)
    assert named(found("gap", ratings)) == [("rater_0",)]


def test_the_summary_gives_counts_that_can_be_checked_against_the_log():
    ratings = campaign(Shift(by=-0.3), task_types=(TaskType("all", 1, 0.5),))
    (finding,) = found("gap", ratings)
    so_far = ratings[: finding.fired.rating]
    is_own = so_far.rater == ratings.codebook.raters.index("rater_0")
    own, theirs = so_far.present[is_own], so_far.present[~is_own]
    assert finding.summary == (
        f"rater_0 answered present on {own.sum()} of {len(own)} ratings ({own.mean():.0%}), "
        f"against {theirs.mean():.0%} of {len(theirs)} ratings by colleagues."
    )
    assert finding.size.value == pytest.approx(own.mean() - theirs.mean(), abs=1e-4)


def test_examples_are_items_on_which_the_rater_and_a_colleague_differ():
    ratings = campaign(LENIENT, order="queue", items=600)
    (finding,) = found("gap", ratings)
    is_own = ratings.rater == ratings.codebook.raters.index("rater_0")
    for name in finding.examples:
        on_item = ratings.item == int(name.removeprefix("clip_"))
        assert ratings.present[on_item & is_own].all()
        assert not ratings.present[on_item].all()


@pytest.mark.parametrize("order", ["own", "queue"])
def test_of_two_raters_neither_is_blamed_alone(order):
    ratings = campaign(replace(LENIENT, start=700), raters=2, order=order, per_day=300)
    (finding,) = found("gap", ratings)
    assert finding.raters == ("rater_0", "rater_1")
    assert finding.diagnosis == "far apart"


def test_the_middle_rater_of_three_is_spared():
    apart = Shift(rater=0, by=-0.3, task_types=UNLIKELY), replace(LENIENT, rater=2)
    findings = found("gap", campaign(*apart, raters=3))
    assert {name for each in findings for name in each.raters} == {"rater_0", "rater_2"}


def test_opposite_biases_do_not_cancel():
    strict = Shift(by=-0.3, task_types=("affirmative",))
    assert named(found("gap", campaign(LENIENT, strict, items=400))) == [("rater_0",)]


def test_a_gap_in_one_task_type_is_put_down_to_it():
    (finding,) = found("gap", campaign(Shift(by=0.5, task_types=("ultimate",))))
    assert finding.task_types == ("ultimate",)
    assert " in ultimate," in finding.summary


def test_a_gap_in_every_task_type_is_seldom_put_down_to_some():
    logs = (campaign(Shift(by=0.25), items=500, order="queue", seed=n) for n in range(10))
    assert sum(len(found("gap", each)[0].task_types) == 5 for each in logs) >= 8


def test_a_rater_who_avoids_both_ends_of_a_scale_is_not_called_lenient():
    labels = np.random.default_rng(0).integers(5, size=(400, 1)).repeat(4, axis=1)
    labels[:, 0] = labels[:, 0].clip(1, 3)
    (finding,) = found("gap", table(labels, SCALES["five"]))
    assert (finding.raters, finding.diagnosis) == (("a",), "middling")


def test_a_gap_is_found_with_no_shared_items():
    assert named(found("gap", campaign(LENIENT, raters_per_item=1, items=3000))) == [("rater_0",)]


def test_a_long_good_past_does_not_dilute_a_late_gap():
    (finding,) = found("gap", campaign(Shift(by=-0.3, start=5000), raters=3, items=6000))
    assert 4700 * 3 < finding.onset.rating < finding.fired.rating < 5500 * 3


@pytest.mark.parametrize("order", ["own", "queue"])
def test_a_rater_far_ahead_is_tested_when_the_others_catch_up(order):
    ratings = campaign(LENIENT, raters=3, items=600, order=order, joins={1: 700, 2: 700})
    (finding,) = found("gap", ratings)
    assert finding.raters == ("rater_0",)
    assert finding.fired.rating > 600


def test_a_late_joiner_is_blamed_alone_though_everyone_else_has_finished():
    ratings = campaign(LENIENT, items=800, joins={0: 900}, **BATCHES)
    assert named(found("gap", ratings)) == [("rater_0",)]


@pytest.mark.parametrize("order", ["own", "queue"])
def test_an_alert_ends_once_after_the_rater_mends(order):
    (finding,) = found("gap", campaign(replace(LENIENT, end=600), order=order))
    assert finding.ended.rating > 600 * 5


def test_a_holiday_is_no_recovery():
    ratings = campaign(replace(LENIENT, start=500), raters=4)
    is_own = ratings.rater == ratings.codebook.raters.index("rater_0")
    (finding,) = found("gap", ratings[~is_own | (np.cumsum(is_own) < 1000)])
    assert finding.ended is None


def test_a_streaky_rater_does_not_flap():
    episodes = [len(found("gap", campaign(Streaks(start=500), seed=seed))) for seed in range(4)]
    assert max(episodes) <= 1


@pytest.mark.parametrize(
    "scenario",
    [
        {**BATCHES, "speeds": (0.5, 1.5)},
        {**BATCHES, "raters": 2, "per_day": 300},
        {"order": "by_label", "speeds": (0.5, 1.5)},
        {"specialists": {0: "ultimate"}},
        {"serial": 0.3, "item_variance": 0.02},
        {"task_types": (TaskType("all", 1, 0.02),)},
        {"scale": classes(60), "items": 400},
        {"task_types": tuple(TaskType(f"t{n}", 1, n / 70) for n in range(1, 61)), "items": 600},
        {"raters": 1000, "items": 5000, "raters_per_item": 3},
    ],
)
def test_raters_are_not_flagged_for_the_items_that_they_were_given(scenario):
    assert not found("gap", campaign(**scenario))


def test_batches_that_nobody_shares_widen_the_yardstick(monkeypatch):
    logs = [campaign(raters_per_item=1, items=10_000, seed=n, **BATCHES) for n in range(8)]
    alarms = sum(bool(found("gap", each)) for each in logs)
    monkeypatch.setattr(stretches, "wander_inflation", lambda scores: 1)
    assert alarms <= 1 < 3 <= sum(bool(found("gap", each)) for each in logs)


def test_a_move_of_the_whole_team_is_nobodys_gap():
    assert not found("gap", campaign(Shift(rater=None, by=0.25, start=1000)))


def test_a_gap_within_the_tolerance_is_seldom_an_alert_however_many_ratings():
    logs = [campaign(Shift(by=0.065), raters=3, items=20_000, offset=0, seed=n) for n in range(5)]
    assert sum(bool(found("gap", each)) for each in logs) <= 1
    assert all(("rater_0",) in named(found("gap", each, tolerance="2%")) for each in logs)


def test_a_lasting_gap_just_over_the_tolerance_does_not_flap():
    for seed in range(4):
        (finding,) = found("gap", campaign(Shift(by=0.13), items=8000, offset=0, seed=seed))
        assert finding.ended is None


def test_a_gap_between_groups_is_one_alert_worded_as_an_association():
    shifts = [Shift(rater=rater, by=0.15) for rater in (0, 1, 2)]
    ratings = with_vendors(campaign(*shifts, raters=8, items=1000), 0, 1, 2)
    (finding,) = found("gap", ratings)
    assert finding.subject == "vendor = south"
    assert finding.raters == ("rater_0", "rater_1", "rater_2")
    assert "association" in finding.summary
    assert finding.size.low < 0.15 < finding.size.high
    assert in_pieces(ratings, only("gap"), [100, 333, 2000]) == (finding,)


def test_one_outlier_does_not_make_their_group_an_outlier():
    ratings = with_vendors(campaign(LENIENT, raters=6), 0, 1)
    assert [each.subject for each in found("gap", ratings)] == ["rater_0"]
