from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from statistics import multimode

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.calibration import CANDIDATES, follow_the_gate
from monitor.calibration.gate import calibrate
from monitor.calibration.panel import peers_answer
from monitor.config import load_settings
from monitor.simulate import FIVE_POINT, Guessing, Scenario, Shift, classes, simulate
from monitor.store.notes import Note
from tests.figures.logs import YES_NO, from_matrix

LIMITS = load_settings().calibration
TRIAL = Scenario(items=400, anchors=400, order="queue", offset=0, item_variance=0.85)


def judged(ratings, notes=()):
    return {each.rater: each for each in calibrate(ratings, LIMITS, notes)}


def held(seed=0, **design):
    found = judged(simulate(replace(TRIAL, **design), seed=seed).ratings)
    return {name: each.reason for name, each in found.items() if each.verdict != "pass"}


@pytest.mark.parametrize("with_gold", [False, True])
@pytest.mark.parametrize(
    ("candidate", "right"),
    [("in step", "pass"), ("25 points strict", "hold"), ("guessing", "hold")],
)
def test_following_the_advice_ends_in_the_right_verdict(candidate, right, with_gold):
    last = Counter(follow_the_gate(CANDIDATES[candidate], with_gold, seed)[1] for seed in range(20))
    assert last[right] >= 19


def test_one_outlier_of_three_does_not_hold_the_others():
    found = held(raters=3, faults=(Shift(by=-0.35),))
    assert list(found) == ["rater_0"]
    assert "present rate too low" in found["rater_0"]


def test_opposite_gaps_in_two_task_types_do_not_cancel():
    faults = (Shift(by=-0.3, task_types=("affirmative",)), Shift(by=0.6, task_types=("ultimate",)))
    assert "too low on affirmative" in held(items=900, anchors=900, faults=faults)["rater_0"]


def test_gold_holds_a_whole_panel_that_agrees_and_is_wrong():
    everyone = (Shift(rater=None, by=-0.3),)
    assert not held(faults=everyone)
    assert len(held(faults=everyone, gold=400)) == 5


@pytest.mark.parametrize("scale", [classes(5), FIVE_POINT], ids=["classes", "ordinal"])
def test_a_guesser_does_not_pass_on_scales_with_no_present_set(scale):
    found = held(scale=scale, item_variance=0.95, faults=(Guessing(),))
    assert list(found) == ["rater_0"]
    assert "accuracy too low" in found["rater_0"]


def test_never_giving_a_rare_label_is_accurate_and_close_but_no_pass():
    matrix = np.tile([1] + [0] * 9, (4, 40))
    matrix[0] = 0
    found = judged(from_matrix(matrix, YES_NO))
    assert found["r000"].accuracy.low > LIMITS.min_accuracy
    assert [(each.verdict, each.reason) for each in found.values()][:2] == [
        ("hold", "kappa too low"),
        ("pass", "within the limits"),
    ]


def test_anchors_of_one_label_pass_nobody_unless_kappa_is_off():
    ratings = from_matrix(np.zeros((3, 50)), YES_NO)
    assert judged(ratings)["r000"].verdict == "needs more"
    assert calibrate(ratings, LIMITS.model_copy(update={"min_kappa": 0}))[0].verdict == "pass"


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3), st.booleans()), min_size=1))
def test_the_panels_answer_leaves_out_the_raters_own(rows):
    expected = []
    for row, (item, *_) in enumerate(rows):
        others = [each for other, each in enumerate(rows) if other != row and each[0] == item]
        modes = multimode(answer for _, answer, is_peer in others if is_peer)
        expected.append(modes[0] if len(modes) == 1 else -1)
    assert peers_answer(*map(np.array, zip(*rows, strict=True))).tolist() == expected


def test_a_few_items_neither_pass_nor_hold():
    perfect, contrary = [0, 1] * 4, [1, 0] * 4
    found = judged(from_matrix([perfect, perfect, perfect, contrary], YES_NO)).values()
    assert {(each.verdict, each.more) for each in found} == {("needs more", 12)}
    assert all(-1 <= each.gap.low <= each.gap.high <= 1 for each in found)


def test_a_rater_with_nobody_to_compare_with_never_passes():
    [alone] = judged(from_matrix([[0, 1] * 100], YES_NO)).values()
    assert (alone.verdict, alone.items, alone.gap) == ("needs more", 0, None)


def test_only_anchors_count_where_they_are_declared():
    matrix = np.tile([0, 1], (3, 100))
    matrix[0, 50:] = 1
    ratings = from_matrix(matrix, YES_NO)
    assert judged(ratings)["r000"].verdict == "hold"
    assert judged(replace(ratings, anchor=ratings.item < 50))["r000"].verdict == "pass"


@pytest.mark.parametrize(("kind", "verdict"), [("coaching", "pass"), ("equipment", "hold")])
def test_coaching_gives_a_fresh_start_even_without_times(kind, verdict):
    matrix = np.tile([0, 1], (3, 100))
    matrix[0, :150] = 1
    note = Note(kind, datetime(2026, 4, 1, tzinfo=UTC), "", ("R000",), positions={None: 450})
    found = judged(from_matrix(matrix, YES_NO), [note])
    assert found["r000"].verdict == verdict
    assert found["r001"].items == 200
