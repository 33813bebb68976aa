"""What labels and gold answers are taken to mean."""

import pandas as pd
import pytest

import monitor


def check(labels, **columns):
    rows = {"rater": "r1", "item": range(len(labels)), "label": labels, **columns}
    return monitor.check(pd.DataFrame(rows)).campaign


@pytest.mark.parametrize("labels", [["no", "yes"], ["1", "2", "3"], ["absent", "present"]])
def test_na_on_a_known_scale_is_a_skip(labels):
    campaign = check([*labels, "NA", "n/a"])
    assert campaign.questions[0].codebook.scale.labels == tuple(labels)
    assert (campaign.ledger.skipped, campaign.ledger.rejected) == (2, 0)


def test_na_among_classes_is_a_class():
    assert check(["EU", "NA", "SA"]).ledger.ratings == 3


@pytest.mark.parametrize(
    "gold", [["yes", "NA", "no"], ["1", None, "0"], ["TRUE", "NA", "FALSE"], ["yes", "?", "no"]]
)
def test_gold_is_read_on_the_raters_scale(gold):
    [ratings] = check(["no", "yes", "yes"], gold=gold).questions
    assert ratings.codebook.scale.labels == ("no", "yes")
    assert ratings.gold.tolist() == [1, -1, 0]


def test_a_right_answer_that_nobody_chose_is_a_label():
    [ratings] = check(["cat", "dog"], gold=["cat", "owl"]).questions
    assert ratings.codebook.scale.labels == ("cat", "dog", "owl")


def test_gold_that_matches_no_label_is_pointed_out():
    assert "no gold" in check(["cat", "dog"], gold=["A", "B"]).inferred[-1]


def test_several_label_columns_can_be_a_list():
    log = pd.DataFrame({"rater": "r1", "item": [1, 2], "toxic": "no", "fluent": "yes"})
    assert set(monitor.check(log, label=["toxic", "fluent"]).rates["question"]) == {
        "toxic",
        "fluent",
    }


def test_a_log_with_no_readable_row_is_an_error():
    with pytest.raises(monitor.MonitorError, match=r"2 rows set aside.*unreadable time"):
        check(["no", "yes"], created_at="week 9 of 2026")


@pytest.mark.parametrize("time", ["20261214_090422", "20261214090422", "20261214T090422"])
def test_compact_times_are_read(time):
    [ratings] = check(["no"], created_at=time).questions
    assert ratings.time_of(0).isoformat() == "2026-12-14T09:04:22+00:00"
