import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.calibration import note_after_bad_luck, notes_after_alert
from monitor.calibration.effects import note_effect
from monitor.simulate import Copying, Guessing, Rushing, Scenario, Shift, Timing, classes, simulate
from monitor.store.notes import Note

TURN = 500


def campaign(*faults, seed=0, **design):
    """A log, and a note on rater_0 just before their rating number TURN."""
    scenario = replace(Scenario(items=1100, order="queue", faults=faults), **design)
    trial = simulate(scenario, seed=seed)
    time = trial.ratings.time_of(np.flatnonzero(trial.rows_of(0))[TURN])
    return trial.ratings, Note("coaching", time, "", ("rater_0",))


def effect(*faults, **design):
    [found] = note_effect(*campaign(*faults, **design), findings=())
    return found


@pytest.mark.parametrize("design", [{}, {"items": 5500, "raters_per_item": 1}])
def test_coaching_that_ends_a_gap_is_an_improvement(design):
    found = effect(Shift(by=-0.35, end=TURN), **design)
    assert found.verdict == "improved"
    assert 0 < found.change.low < 0.35 < found.change.high
    assert "points below colleagues over 200 ratings before" in found.summary


def test_coaching_that_changes_nothing_is_not_a_success():
    verdicts = Counter(effect(Shift(by=-0.25), seed=seed).verdict for seed in range(40))
    assert verdicts["improved"] == 0
    assert verdicts["no clear change"] >= 36


def test_a_change_of_one_point_is_in_the_singular():
    said = " ".join(effect(seed=seed).summary for seed in range(20))
    assert set(re.findall(r"a change of [+-]1 (\w+)", said)) == {"point"}


def test_recovery_from_a_run_of_bad_luck_is_rarely_credited_to_the_note():
    found = [note_after_bad_luck(seed) for seed in range(40)]
    assert np.mean([abs(each.before.value) - abs(each.after.value) for each in found]) > 0.04
    assert sum(each.verdict != "no clear change" for each in found) <= 3


def test_overshooting_is_no_improvement():
    found = effect(Shift(by=-0.2, end=TURN), Shift(by=0.2, start=TURN))
    assert found.verdict == "changed"


def test_a_gap_that_opens_after_the_note_is_worse():
    assert effect(Shift(by=-0.25, start=TURN)).verdict == "worsened"


def test_a_change_in_the_items_is_not_put_down_to_the_rater():
    assert effect(Shift(rater=None, by=-0.25, start=TURN)).verdict == "no clear change"


@pytest.mark.parametrize("design", [{}, {"scale": classes(4)}])
def test_a_guesser_is_judged_on_accuracy(design):
    found = effect(Guessing(end=TURN), item_variance=0.9, **design)
    assert (found.verdict, found.measure) == ("improved", "accuracy")


@pytest.mark.parametrize(
    ("fault", "measure"),
    [
        (Shift(by=0.3, start=300), "present rate"),
        (Rushing(start=300), "share of unhurried answers"),
        (Copying(source=1), "agreement"),
    ],
)
def test_a_note_after_an_alert_is_judged_on_what_the_alert_was_about(fault, measure):
    design = {"items": 1200, "raters": 4, "order": "queue", "timing": Timing()}
    idle, working = notes_after_alert(fault, seed=1, **design)
    assert (idle.measure, working.measure) == (measure, measure)
    assert (idle.verdict, working.verdict) == ("no clear change", "improved")


def test_a_note_for_everyone_reports_on_agreement_and_rate():
    ratings, note = campaign(Guessing(rater=None, end=TURN))
    found = note_effect(ratings, replace(note, kind="guideline", raters=()), findings=())
    assert [(each.rater, each.measure, each.verdict) for each in found] == [
        (None, "agreement", "improved"),
        (None, "present rate", "no clear change"),
    ]


def test_a_note_is_not_credited_with_what_the_next_one_did():
    ratings, second = campaign(Shift(by=-0.35, end=TURN))
    first = replace(second, time=ratings.time_of(5 * (TURN - 100)))
    found = [note_effect(ratings, each, (), [first, second])[0] for each in (first, second)]
    assert [each.verdict for each in found] == ["no clear change", "improved"]


@pytest.mark.parametrize("rows", [0, 5 * TURN, 5 * TURN + 20])
def test_too_few_ratings_after_the_note_is_not_enough_evidence(rows):
    ratings, note = campaign(Shift(by=-0.35, end=TURN))
    for each in (note, replace(note, raters=())):
        [found] = note_effect(ratings[:rows], each, findings=())
        assert found.verdict == "not enough evidence"


def test_a_log_without_times_places_the_note_by_its_count():
    ratings, note = campaign(Shift(by=-0.35, end=TURN))
    timeless = replace(ratings, time=None)
    assert note_effect(timeless, note, ())[0].verdict == "not enough evidence"
    placed = replace(note, positions={None: 5 * TURN})
    assert note_effect(timeless, placed, ())[0].verdict == "improved"
