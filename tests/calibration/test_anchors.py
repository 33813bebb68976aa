from collections import Counter

import numpy as np
import pytest

from benchmarks.calibration import anchor_power
from monitor.calibration.anchors import anchors_needed, propose_anchors
from monitor.calibration.anchors.plan import anchors_done
from monitor.simulate import Scenario, simulate
from monitor.stats.agreement import agreement
from tests.figures.logs import YES_NO, from_matrix


def test_anchors_are_balanced_over_task_types_and_answers():
    proposed = propose_anchors(simulate(Scenario(), seed=1).ratings, 100)
    strata = Counter((each.task_type, each.label) for each in proposed)
    assert len({each.item for each in proposed}) == 100
    assert len(strata) == 10
    assert max(strata.values()) - min(strata.values()) <= 2
    assert {each.kind for each in proposed} == {"clear", "borderline"}
    assert all((each.kind == "clear") == (each.agreeing >= 4) for each in proposed)


@pytest.mark.parametrize("item_variance", [0.5, 0.8, 0.95])
def test_choosing_anchors_does_not_make_a_panel_look_worse(item_variance):
    pilot = simulate(Scenario(raters=3, item_variance=item_variance), seed=2).ratings
    chosen = np.isin(pilot.item, [each.item for each in propose_anchors(pilot, 100)])
    on_anchors = agreement(pilot[chosen]).alpha.value
    assert on_anchors == pytest.approx(agreement(pilot).alpha.value, abs=0.03)


def test_declared_anchors_are_not_proposed_again_and_a_small_pilot_gives_all_it_has():
    pilot = simulate(Scenario(items=30, anchors=10), seed=1).ratings
    proposed = [each.item for each in propose_anchors(pilot, 50)]
    assert sorted(proposed) == np.unique(pilot.item[~pilot.anchor]).tolist()
    assert propose_anchors(pilot[pilot.anchor], 5) == propose_anchors(pilot, 0) == ()


def test_gold_outranks_the_pilots_answer():
    [anchor] = propose_anchors(from_matrix([[0], [0], [1]], YES_NO, gold=np.ones(3, int)), 1)
    assert (anchor.label, anchor.kind, anchor.agreeing) == ("yes", "borderline", 1)


@pytest.mark.parametrize(("item_variance", "raters"), [(0.6, 3), (0.85, 5)])
def test_the_number_asked_for_shows_the_gap_about_four_times_in_five(item_variance, raters):
    assert 0.72 < anchor_power(0.15, item_variance, raters, runs=150)[1] < 0.95


def test_a_pilot_with_no_shared_items_asks_for_more():
    shared, apart = (
        anchors_needed(simulate(Scenario(raters_per_item=each), seed=1).ratings, [0.1, 0.2])
        for each in (None, 1)
    )
    assert shared[0.2] < apart[0.2] < shared[0.1] < apart[0.1]


def test_progress_counts_each_raters_anchors():
    ratings = from_matrix([[1, 1, 0], [None, 0, 0]], YES_NO, anchor=np.arange(5) < 3)
    assert anchors_done(ratings[ratings.anchor]) == (2, {"r000": 2, "r001": 1})
