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


@pytest.mark.parametrize("gold, has_gold", [(None, False), ("gold", True)])
def test_marks_that_come_after_blank_rows_are_gold_only_if_named(campaign, gold, has_gold):
    campaign.keys = {"gold": gold}
    campaign.write("log.csv", [("r1", "a", "absent", "")], ("rater", "item", "label", "gold"))
    campaign.run()
    campaign.append("log.csv", [("r1", "b", "absent", "1"), ("r1", "c", "present", "1")])
    campaign.run()
    [ratings] = campaign.status().campaign.questions
    assert (ratings.gold is not None) == has_gold


@pytest.mark.parametrize("labels", [("1", "2", "3"), ("absent", "present")])
def test_a_slip_in_a_large_file_is_set_aside_with_its_line(tmp_path, labels):
    given = [*labels * 2000, f"{labels[0]}x", *labels]
    log = pd.DataFrame({"rater": "r1", "item": range(len(given)), "label": given})
    log.assign(created_at="2026-04-01 10:00:00").to_csv(tmp_path / "log.csv", index=False)
    campaign = monitor.check(tmp_path).campaign
    assert campaign.questions[0].codebook.scale.labels == labels
    assert [each.line for each in campaign.rejections] == [2000 * len(labels) + 2]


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


def test_question_picks_one_of_several_label_columns():
    log = pd.DataFrame({"rater": "r1", "item": [1, 2], "toxic": "no", "fluent": "yes"})
    assert monitor.check(log, label="toxic,fluent", question="Fluent").rates["rate"].tolist() == [1]


@pytest.mark.parametrize("items", [2, 2000], ids=["by Python", "in place"])
def test_question_picks_the_rows_that_name_it(tmp_path, items):
    answers = [("tone", "yes"), ("pace", "no")]
    rows = [f"r1,{item},{name},{label}\n" for item in range(items) for name, label in answers]
    (tmp_path / "log.csv").write_text("".join(["rater,item,question,label\n", *rows]))
    result = monitor.check(tmp_path, question="Tone")
    assert result.rates[["n", "rate"]].to_numpy().tolist() == [[items, 1]]
    with pytest.raises(monitor.MonitorError, match="No rating answers the question 'tome'"):
        monitor.check(tmp_path, question="tome")


def test_a_log_with_no_readable_row_is_an_error():
    with pytest.raises(monitor.MonitorError, match=r"2 rows set aside.*unreadable time"):
        check(["no", "yes"], created_at="week 9 of 2026")


@pytest.mark.parametrize("time", ["20261214_090422", "20261214090422", "20261214T090422"])
def test_compact_times_are_read(time):
    [ratings] = check(["no"], created_at=time).questions
    assert ratings.time_of(0).isoformat() == "2026-12-14T09:04:22+00:00"
