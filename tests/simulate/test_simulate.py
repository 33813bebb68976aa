import numpy as np
import pytest

import monitor
from monitor.simulate import (
    UNLIKELY,
    Guessing,
    Scenario,
    Shift,
    TaskType,
    Timing,
    simulate,
    voicenet_like,
)

EVEN = (TaskType("all", 1, 0.5),)


def answers(scenario):
    """As [item, rater]."""
    frame = simulate(scenario).frame()
    return frame.pivot(index="item", columns="rater", values="label").eq("present").to_numpy()


def test_a_seed_fixes_the_campaign():
    first, again, other = (simulate(Scenario(), seed).frame() for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


def test_the_demo_ends_near_voicenets_rates():
    frame = voicenet_like().frame()
    unlikely = frame[frame.task_type.isin(UNLIKELY)]
    rates = unlikely.label.ne("not_present").groupby(unlikely.rater).mean()
    assert rates.tolist() == pytest.approx([0.116, 0.455, 0.674], abs=0.01)


def test_a_shift_moves_one_rater_on_its_task_types_from_its_start():
    fault = Shift(by=0.25, task_types=UNLIKELY, start=20_000)
    campaign = simulate(Scenario(raters=2, items=40_000, offset=0, faults=(fault,)))
    frame = campaign.frame()
    cells = [frame.rater, frame.task_type.isin(UNLIKELY), campaign.turn >= fault.start]
    rates = frame.label.eq("present").groupby(cells).mean()
    expected = [0.72, 0.72, 0.35, 0.6, 0.72, 0.72, 0.35, 0.35]
    assert rates.tolist() == pytest.approx(expected, abs=0.02)


def test_agreement_and_serial_dependence_follow_sheppards_formula():
    scenario = Scenario(raters=2, items=40_000, task_types=EVEN, serial=0.3, order="queue")
    a, b = answers(scenario).T
    assert np.corrcoef(a, b)[0, 1] == pytest.approx(np.arcsin(0.6) * 2 / np.pi, abs=0.015)
    serial = np.corrcoef(a[1:], a[:-1])[0, 1]
    assert serial == pytest.approx(np.arcsin(0.3 * 0.4) * 2 / np.pi, abs=0.015)


def test_a_guesser_keeps_their_rate_and_ignores_the_item():
    a, b = answers(Scenario(raters=2, items=20_000, task_types=EVEN, faults=(Guessing(),))).T
    assert (a.mean(), np.corrcoef(a, b)[0, 1]) == pytest.approx((0.5, 0), abs=0.05)


def test_a_sparse_design_gives_each_item_distinct_raters():
    ratings = simulate(Scenario(raters=30, raters_per_item=3)).ratings
    assert set(np.bincount(ratings.item)) == {3} and not ratings.superseded.any()


def test_the_frame_needs_no_mapping():
    scenario = Scenario(items=200, anchors=20, anchor_rounds=2, gold=30, timing=Timing())
    result = monitor.check(simulate(scenario).frame()).to_dict()
    assert (result["ratings"], result["superseded"], result["raters"]) == (1000, 100, 5)
