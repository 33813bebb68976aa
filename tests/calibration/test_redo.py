from dataclasses import replace

import numpy as np
import pytest

from monitor.calibration.export.redo import findings_to_redo, rows_to_redo
from monitor.errors import MonitorError
from monitor.findings import Finding, Moment
from tests.figures.logs import YES_NO, from_rows

GAP = Finding(
    *("rater-gap", "gap", "critical", None, "r000", ("r000",), (), "strict", "", "", None),
    onset=Moment(3, None),
    fired=Moment(7, None),
    ended=None,
)


def log(*more_items):
    """Two raters take turns on six items of alternating type; then the first does some more."""
    item = [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, *more_items]
    rater = [0, 1] * 6 + [0] * len(more_items)
    return from_rows(rater, item, [0] * len(item), YES_NO, [n % 2 for n in item], {"odd": (1,)})


@pytest.mark.parametrize(
    ("changes", "items"),
    [
        ({}, [1, 2, 3, 4, 5]),
        ({"ended": Moment(9, None)}, [1, 2, 3, 4]),
        ({"task_types": ("t0",)}, [2, 4]),
        ({"task_types": ("odd",)}, [1, 3, 5]),
    ],
)
def test_the_list_runs_from_onset_to_end_within_the_alerts_task_types(changes, items):
    chosen = log()[rows_to_redo(log(), replace(GAP, **changes))]
    assert chosen.item.tolist() == items
    assert not chosen.rater.any()


def test_a_log_of_dates_is_cut_within_the_day():
    ratings = replace(log(), time=np.full(12, np.datetime64("2026-04-07", "us")))
    day = ratings.time_of(0)
    finding = replace(GAP, onset=Moment(3, day), fired=Moment(7, day), ended=Moment(9, day))
    assert ratings.item[rows_to_redo(ratings, finding)].tolist() == [1, 2, 3, 4]


def test_an_item_that_was_redone_leaves_the_list():
    ratings = log(4)
    assert ratings.item[rows_to_redo(ratings, GAP)].tolist() == [1, 2, 3, 5]


def test_alerts_on_a_pair_or_the_team_must_be_asked_for():
    pair = replace(GAP, rule="low", kind="agreement", raters=("r000", "r001"))
    team = replace(GAP, rule="team-shift", kind="team_shift", raters=())
    findings = [GAP, pair, team, replace(team, rule="stale-feed", kind="stale")]
    assert findings_to_redo((), findings, ()) == [GAP]
    assert findings_to_redo((), findings, ["TEAM_SHIFT"]) == [team]
    assert findings_to_redo((), findings, ["r001"]) == [replace(pair, raters=("r001",))]
    with pytest.raises(MonitorError, match="names no alert on ratings"):
        findings_to_redo((), findings, ["stale"])
