import pytest

from monitor.simulate import UNLIKELY, Shift
from tests.rules.one_rule import SCALES, campaign, found, named

STEP = Shift(by=0.35, task_types=UNLIKELY, start=800)


@pytest.mark.parametrize("scale", SCALES)
def test_a_step_is_found_and_dated(scale):
    (finding,) = found("drift", campaign(STEP, scale=SCALES[scale], items=1500))
    assert finding.raters == ("rater_0",)
    assert abs(finding.onset.rating / 5 - 800) < 150
    assert finding.diagnosis == ("drifting" if scale == "classes" else "turning lenient")
    assert finding.ended is None


def test_the_mover_of_three_is_named_and_the_others_are_not():
    (finding,) = found("drift", campaign(Shift(by=-0.35, start=800), raters=3))
    assert (finding.raters, finding.diagnosis) == (("rater_0",), "turning strict")
    assert "down from" in finding.summary


def test_two_raters_are_named_together_and_the_summary_says_who_moved():
    (finding,) = found("drift", campaign(STEP, raters=2))
    assert finding.raters == ("rater_0", "rater_1")
    assert finding.summary.startswith("rater_0 lately")


def test_drift_is_found_with_no_shared_items():
    assert named(found("drift", campaign(STEP, raters_per_item=1, items=8000))) == [("rater_0",)]


def test_drift_ends_when_the_rater_is_back():
    (finding,) = found("drift", campaign(Shift(by=-0.35, start=600, end=1100), order="queue"))
    assert finding.ended.rating > 1100 * 5


@pytest.mark.parametrize(
    ("faults", "scenario"),
    [
        pytest.param([Shift(by=0.25)], {}, id="a steady gap"),
        pytest.param([Shift(by=-0.35, end=800)], {}, id="a move toward the colleagues"),
        pytest.param([Shift(rater=None, by=-0.3, start=800)], {}, id="a move of the team"),
        pytest.param([], {"order": "by_task_type", "speeds": (0.5, 1.5)}, id="a new mix"),
        pytest.param([], {"order": "queue", "block_spread": 1, "speeds": (0.5, 1.5)}, id="batches"),
        pytest.param([STEP], {"raters": 1}, id="no colleague"),
    ],
)
def test_what_is_not_drift(faults, scenario):
    assert not found("drift", campaign(*faults, **scenario))
