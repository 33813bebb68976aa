import sys

import numpy as np
import pytest

from benchmarks import detection
from benchmarks.detection import MISSED, Alarm, delay
from benchmarks.detection_baseline import RollingRule
from benchmarks.detection_scenarios import FAULTY
from monitor.config import load_settings
from monitor.rules.kinds import KINDS
from monitor.simulate import Scenario, simulate


def test_the_baseline_matches_a_direct_count():
    campaign, rule = simulate(Scenario(items=400)), RollingRule(gap=0.15, window=30, min_n=20)
    frame, looks = campaign.frame(), np.array([700, 2000])
    breached = rule.breaches(campaign.ratings, looks)
    for look, row in zip(looks, breached, strict=True):
        recent = frame[:look].groupby(["rater", "task_type"]).tail(rule.window)
        for name, is_breached in zip(campaign.ratings.codebook.raters, row, strict=True):
            own, others = (
                side.label.eq("present").groupby(side.task_type).agg(["mean", "size"])
                for side in (recent[recent.rater == name], recent[recent.rater != name])
            )
            is_apart = (own["mean"] - others["mean"]).abs() > rule.gap
            assert is_breached == (is_apart & (own["size"] >= rule.min_n)).any()
    assert breached.any() and not breached.all()


def test_delay_counts_the_culprits_own_ratings_from_the_faults_start():
    case = FAULTY["step_30"]
    campaign = simulate(case.scenario)
    after = np.flatnonzero(campaign.rows_of(0)) + 1
    too_early, wrong = (
        Alarm(after[500], "gap", ("rater_0",)),
        Alarm(after[810], "gap", ("rater_1",)),
    )
    assert delay(case, campaign, [too_early, wrong]) == MISSED
    assert delay(case, campaign, [too_early, wrong, Alarm(after[899], "gap", ("rater_0",))]) == 100


def test_every_default_kind_but_gap_has_a_scenario_of_its_own():
    defaults = {rule.kind for rule in load_settings().rules.values()} & KINDS.keys()
    assert defaults - {case.kind for case in FAULTY.values()} == {"gap"}


def test_the_tables_are_markdown(monkeypatch, capsys):
    arguments = ["plain", "rushing", "--campaigns", "2", "--first-seed", "0", "--processes", "1"]
    monkeypatch.setattr(sys, "argv", ["detection", *arguments])
    detection.main()
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines() if " | " in line]
    assert [row[0] for row in rows[2::3]] == ["| plain", "| rushing"]
    assert float(rows[-1][1]) == pytest.approx(50, abs=40)
