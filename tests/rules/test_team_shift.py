import pytest

from monitor.simulate import Shift
from tests.rules.one_rule import campaign, found

REPEATED = {"anchors": 150, "anchor_rounds": 4, "item_variance": 0.8}


@pytest.mark.parametrize("checks", [REPEATED, {**REPEATED, "raters": 2}, {"gold": 400}])
@pytest.mark.parametrize(("by", "word"), [(0.25, "lenient"), (-0.25, "stricter")])
def test_everyone_moving_is_one_alert_that_blames_nobody(checks, by, word):
    (finding,) = found("team_shift", campaign(Shift(rater=None, by=by, start=1200), **checks))
    assert finding.raters == () and word in finding.diagnosis
    assert finding.size.value == pytest.approx(by, abs=0.1)
    assert finding.ended is None


def test_without_check_items_a_shift_may_be_the_datas():
    assert not found("team_shift", campaign(Shift(rater=None, by=0.25, start=1000)))


@pytest.mark.parametrize("raters", [2, 3, 5])
def test_one_rater_moving_is_not_the_team(raters):
    ratings = campaign(Shift(by=-0.5, start=1200), raters=raters, **{**REPEATED, "anchors": 400})
    assert not found("team_shift", ratings)


def test_one_rater_moving_does_not_hide_the_team_moving_later():
    faults = Shift(by=-0.5, start=700), Shift(rater=None, by=-0.25, start=2400)
    (finding,) = found("team_shift", campaign(*faults, raters=3, anchors=400, anchor_rounds=5))
    assert finding.fired.rating > 3000


def test_a_return_ends_the_episode_and_starts_no_other():
    fault = Shift(rater=None, by=0.25, start=700, end=1700)
    (finding,) = found("team_shift", campaign(fault, anchors=150, anchor_rounds=8))
    assert finding.ended
