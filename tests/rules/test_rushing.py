from dataclasses import replace

import numpy as np
import pytest

import monitor
from monitor.simulate import Rushing, Timing
from tests.rules.one_rule import campaign, found, named

LOGS = {
    "clips": Timing(),
    "durations": Timing(clip_seconds=None),
    "timestamps": Timing(clip_seconds=None, logged=False),
    "whole seconds": Timing(clip_seconds=None, logged=False, resolution=1),
}


def test_voicenet_names_the_two_who_rushed(shared_data):
    log = [shared_data / "voicenet-opening.csv", shared_data / "voicenet-later.csv"]
    alerts = [each for each in monitor.check(log).to_dict()["alerts"] if each["kind"] == "rushing"]
    assert [each["raters"] for each in alerts] == [["user_1"], ["user_2"]]


@pytest.mark.parametrize("log", LOGS)
def test_a_spell_of_rushing_is_dated_and_ends_after_it(log):
    fault = Rushing(start=500, end=800, seconds=0.2, share=0.95)
    ratings = campaign(fault, items=1200, timing=LOGS[log])
    (finding,) = found("rushing", ratings)
    theirs = np.cumsum(ratings.rater == ratings.codebook.raters.index("rater_0"))
    moments = finding.onset, finding.fired, finding.ended
    onset, fired, ended = (theirs[each.rating - 1] for each in moments)
    assert finding.raters == ("rater_0",) and finding.examples
    assert 490 < onset < 540 and fired < 600 and 800 < ended < 1100


@pytest.mark.parametrize("log", LOGS)
def test_most_of_the_panel_rushing_from_the_start(log):
    faults = [Rushing(rater=rater, seconds=0.2, share=0.95) for rater in range(3)]
    ratings = campaign(*faults, raters=4, timing=LOGS[log])
    assert named(found("rushing", ratings)) == [("rater_0",), ("rater_1",), ("rater_2",)]


@pytest.mark.parametrize(
    "timing",
    [
        Timing(seconds=4, idle=0.1),
        Timing(clip_seconds=None, practice=0.4),
        Timing(clip_seconds=900, seconds=40),
        Timing(page=20),
        Timing(page=10, logged=False),
        Timing(logged=False, resolution=60),
        Timing(logged=False, resolution=86400),
    ],
)
def test_honest_paces_are_left_alone(timing):
    assert not found("rushing", campaign(timing=timing, speeds=(0.5, 1.5), per_day=400))


@pytest.mark.parametrize("milliseconds", [0, 2, 30])
def test_an_import_is_not_rushing(milliseconds):
    ratings = campaign(timing=Timing(logged=False))
    time = ratings.time.copy()
    time[5000:] = time[5000] + np.arange(5000) * np.timedelta64(milliseconds, "ms")
    assert not found("rushing", replace(ratings, time=time))


def test_a_quick_task_type_is_not_rushing():
    ratings = campaign(order="by_task_type", timing=Timing(clip_seconds=None))
    duration = ratings.duration * np.where(ratings.task_type == 0, 10, 0.4)
    assert not found("rushing", replace(ratings, duration=duration))


@pytest.mark.parametrize("blank", [0, np.nan])
def test_blank_durations_fall_back_on_timestamps(blank):
    ratings = campaign(Rushing(start=500, seconds=0.2, share=1), timing=Timing())
    ratings = replace(ratings, duration=np.full(len(ratings), float(blank)))
    assert named(found("rushing", ratings)) == [("rater_0",)]
    assert not found("rushing", replace(ratings, time=np.full_like(ratings.time, "NaT")))
