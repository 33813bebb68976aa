"""The default rules on other people's logs, with no settings beyond the columns."""

import pandas as pd


def test_voicenet_names_user_1_early_and_catches_the_rise_of_user_2(cli, shared_data):
    logs = shared_data / "voicenet-opening.csv", shared_data / "voicenet-later.csv"
    alerts = cli("replay", *logs, "--every", 10, "--json").json["alerts"]
    assert {tuple(each["raters"]) for each in alerts if each["at_rating"] <= 900} == {("user_1",)}
    assert any(each["kind"] == "gap" and each["at_rating"] <= 900 for each in alerts)
    (drift,) = (each for each in alerts if each["kind"] == "drift" and "user_2" in each["raters"])
    assert drift["diagnosis"] == "turning lenient"
    assert "affirmative" not in drift["task_types"]
    assert len(alerts) <= 8


def test_workers_flagged_in_a_crowd_are_few_and_poor_on_gold_that_the_rules_never_saw(
    cli, shared_data
):
    log = pd.read_csv(shared_data / "snow-rte.csv")
    accuracy = (log.response == log.gold).groupby(log["!amt_worker_ids"]).mean()
    log.drop(columns="gold").to_csv("log.csv", index=False)
    columns = "--rater", "!amt_worker_ids", "--item", "orig_id", "--label", "response"
    alerts = cli("check", "log.csv", *columns, "--json").json["alerts"]
    flagged = sorted({name for each in alerts for name in each["raters"]})
    assert 3 <= len(flagged) <= 10
    assert accuracy[flagged].max() < 0.7 < accuracy.median()
