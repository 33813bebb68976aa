import json

import pandas as pd
import pytest

import monitor
from monitor.simulate import Scenario, Shift, classes, simulate


def test_each_row_holds_the_majority_the_adjusted_label_and_every_raters_own(log_of):
    labels = monitor.audit(log_of(["++-", "+- ", "---", "+++"] * 10)).labels
    first, tie = labels.iloc[0], labels.iloc[1]
    assert (first["item"], first.majority, first.label_r2) == ("i000", "present", "absent")
    assert pd.isna(tie.majority)
    assert pd.isna(tie.label_r2)
    assert tie.adjusted in ("present", "absent")
    assert ((labels.probability_present > 0.5) == (labels.adjusted == "present")).all()


def test_a_strict_raters_yes_counts_for_more_than_a_lenient_ones():
    faults = (Shift(rater=0, by=0.25), Shift(rater=1, by=-0.25))
    log = simulate(Scenario(raters_per_item=2, item_variance=0.8, faults=faults), seed=1).frame()
    labels = monitor.audit(log).labels.query("task_type == 'affirmative'")
    tied = labels[labels.majority.isna()]
    lenient, strict = (tied[tied[f"label_rater_{r}"] == "present"] for r in (0, 1))
    assert strict.probability_present.mean() > lenient.probability_present.mean() + 0.1


@pytest.mark.parametrize("scale", [{}, {"scale": classes(4)}])
def test_adjusted_labels_beat_the_majority_without_seeing_the_gold(scale):
    faults = tuple(Shift(rater=rater, by=0.25) for rater in range(3))
    scenario = Scenario(raters=8, raters_per_item=3, gold=2000, faults=faults, **scale)
    log = simulate(scenario, seed=1).frame()
    audit = monitor.audit(log)
    found = audit.to_dict()["adjusted_labels"]
    assert found["adjusted_right"] > found["majority_right"]
    assert audit.labels.equals(monitor.audit(log.drop(columns="gold")).labels)


def test_a_tie_on_gold_counts_as_half_right(log_of):
    log = log_of(
        ["+-", "++", "--", "--"] * 10, gold=["present", "present", "absent", "present"] * 10
    )
    assert monitor.audit(log).to_dict()["adjusted_labels"]["majority_right"] == 2.5 / 4


def test_a_gold_label_that_nobody_gave_is_missed_by_both(log_of):
    log = log_of(["11", "22", "33"] * 10, gold="5" * 30)
    found = monitor.audit(log, scale=list("12345")).to_dict()
    assert found["adjusted_labels"]["gold_items"] == 30
    assert found["adjusted_labels"]["adjusted_right"] == 0
    assert found["adjusted_labels"]["majority_right"] == 0


def test_a_crowds_labels_share_one_column(log_of):
    labels = monitor.audit(log_of(["+" * 31, "-" + " " * 29 + "+"])).labels
    assert json.loads(labels["labels"][1]) == {"r0": "absent", "r30": "present"}


def test_on_snows_crowd_adjusting_beats_the_majority(shared_data):
    columns = {"rater": "!amt_worker_ids", "item": "orig_id", "label": "response", "gold": "gold"}
    found = monitor.audit(shared_data / "snow-rte.csv", **columns).to_dict()["adjusted_labels"]
    assert found["majority_right"] == pytest.approx(0.897, abs=0.001)
    assert found["adjusted_right"] > 0.92
