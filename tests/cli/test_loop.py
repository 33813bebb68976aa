import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from monitor.simulate import Scenario, Shift, simulate

PILOT, RETRAINED, DRIFTS, ALERTED, LAST = 400, 700, 1200, 1700, 3200


def append(rows):
    rows.to_csv("log.csv", mode="a", header=not Path("log.csv").exists(), index=False)


def verdicts(outcome):
    return {each["rater"]: each["verdict"] for each in outcome.json["raters"]}


def test_the_whole_loop_on_a_simulated_campaign(cli):
    faults = (
        Shift(rater=0, by=-0.3, end=PILOT),
        Shift(rater=1, by=0.25, start=DRIFTS, end=ALERTED),
    )
    scenario = Scenario(raters=4, items=LAST, order="queue", item_variance=0.85, faults=faults)
    log = simulate(scenario, seed=1).frame()
    turn = log.groupby("rater").cumcount()

    def work(start, end):
        append(log[turn.between(start, end - 1)])
        assert cli("run", "--once").code == 0

    def coach(rater, before):
        time = log.created_at[turn == before].min()
        return cli("note", "Went through 20 clips", "--rater", rater, "--at", time, "--json").json

    def alerts_on(rater):
        return [each for each in cli("status", "--json").json["alerts"] if rater in each["raters"]]

    # Anchors come from the pilot, and show that one rater is too strict.
    Path("rules.yaml").write_text("sources: [log.csv]\n")
    work(0, PILOT)
    assert cli("anchors", "--count", 150, "--out", "anchors.csv").code == 0
    Path("rules.yaml").write_text("sources: [log.csv]\nanchors: anchors.csv\n")
    assert set(cli("anchors", "--json").json["done"].values()) == {150}
    first = cli("calibrate", "--json")
    assert first.code == 1
    assert list(verdicts(first).values()) == ["hold", "pass", "pass", "pass"]
    assert verdicts(first)["rater_0"] == "hold"
    assert cli("calibrate", "--only", "rater_1,rater_2").code == 0

    # After coaching they start afresh, and pass on new anchors.
    coach("rater_0", before=PILOT)
    assert verdicts(cli("calibrate", "--json"))["rater_0"] == "needs more"
    fresh = log.loc[turn.between(PILOT, PILOT + 149), ["item"]].drop_duplicates()
    pd.concat([pd.read_csv("anchors.csv"), fresh]).to_csv("anchors.csv", index=False)
    work(PILOT, RETRAINED)
    assert cli("calibrate").code == 0

    # In production another rater drifts, and the job raises an alert.
    work(RETRAINED, DRIFTS)
    assert not alerts_on("rater_1")
    work(DRIFTS, ALERTED)
    [alert, *_] = alerts_on("rater_1")
    assert alert["kind"] in ("gap", "drift")

    # The note has no verdict until there is evidence; then the alert is resolved.
    assert coach("rater_1", before=ALERTED)["id"] == 2
    assert cli("note", "--json").json[1]["effects"][0]["verdict"] == "not enough evidence"
    assert cli("export", "redo", "--alert", alert["id"]).code == 0
    redo = pd.read_csv("redo.csv")
    work(ALERTED, LAST)
    assert not alerts_on("rater_1")
    cli("export", "alerts")
    assert pd.read_csv("alerts.csv", index_col="id").state[alert["id"]] == "resolved"
    effects = [note["effects"][0]["verdict"] for note in cli("note", "--json").json]
    assert effects == ["improved", "improved"]

    # The redo list held most of the spoilt work and little else, and shrinks as it is redone.
    spoilt = set(log.item[(log.rater == "rater_1") & turn.between(DRIFTS, ALERTED - 1)])
    assert set(redo.rater) == {"rater_1"}
    assert len(spoilt & set(redo.item)) > 0.75 * len(spoilt | set(redo.item))
    redone = log[(log.rater == "rater_1") & log.item.isin(redo.item[:40])]
    append(redone.assign(created_at=redone.created_at + pd.Timedelta(days=1)))
    cli("run", "--once")
    cli("export", "redo", "--alert", "rater_1", "--force")
    remaining = set(pd.read_csv("redo.csv").item)
    assert remaining & spoilt
    assert not remaining & set(redone.item)


def test_calibrate_names_every_question_that_holds_a_rater(cli):
    def question(name, *faults):
        log = simulate(Scenario(raters=4, items=300, item_variance=0.9, faults=faults), seed=1)
        return log.frame().assign(asked=name)

    held = [question(name, Shift(rater=0, by=0.35)) for name in ("tone", "safe")]
    append(pd.concat([*map(question, "abc"), *held]))
    out = cli("calibrate", "log.csv", "--question-column", "asked").out
    for name in ("tone", "safe"):
        assert re.search(rf"\nOn {name}\n.*\n.*\nrater_0 +hold ", out)
        assert re.search(rf"Hold, .* \({name}\): rater_0\n", out)
    assert "4 of 5 questions, the worst" in out
    assert ", 1 held, " in out


@pytest.fixture
def campaign(cli):
    log = simulate(Scenario(raters=3, items=100), seed=1).frame()
    append(log)
    Path("rules.yaml").write_text("sources: [log.csv]\ntimezone: Europe/Berlin\nschedule: 1s\n")
    assert cli("run", "--once").code == 0
    return log


def test_notes_are_recorded_listed_and_removed(cli, campaign):
    assert "There are no notes" in cli("note").out
    cli("note", "[b]New[/b] headphones", "--rater", "RATER_1", "--kind", "equipment")
    cli("note", "Guideline 2", "--at", "2026-03-30 10:05")
    assert [(n["id"], n["kind"], n["raters"]) for n in cli("note", "--json").json] == [
        (2, "guideline", []),
        (1, "equipment", ["rater_1"]),
    ]
    assert cli("note", "--json").json[0]["time"] == "2026-03-30T08:05:00+00:00"
    assert "[b]New[/b] headphones" in cli("note").out
    assert cli("note", "--remove", 1).code == 0
    assert len(cli("note", "--json").json) == 1


def test_a_note_can_be_written_while_the_job_runs(cli, campaign):
    command = [sys.executable, "-u", "-m", "monitor", "run"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as job:
        try:
            assert job.stdout.readline()
            assert cli("note", "Went through 20 clips", "--rater", "rater_0").code == 0
            assert job.poll() is None
        finally:
            job.terminate()
    assert [note["text"] for note in cli("note", "--json").json] == ["Went through 20 clips"]


def test_a_retired_rater_does_not_keep_the_gate_shut(cli, campaign):
    cli("retire", "rater_2")
    assert set(verdicts(cli("calibrate", "--json"))) == {"rater_0", "rater_1"}


def test_the_limits_are_flags_too(cli, campaign):
    assert (
        cli("calibrate", "--max-gap", "40%", "--min-accuracy", "0.4", "--min-kappa", "0").code == 0
    )
    assert set(verdicts(cli("calibrate", "--min-accuracy", "99%", "--json")).values()) == {"hold"}


def test_anchors_that_nobody_has_reached_are_still_to_do(cli, campaign):
    Path("anchors.csv").write_text("item\nclip_00001\nclip_00002\nunseen\n")
    plan = cli("anchors", "--anchors", "anchors.csv", "--json").json
    assert (plan["declared"], plan["done"]["rater_0"]) == (3, 2)
    assert len(plan["proposed"]) == min(plan["needed"] - 3, 98)


def test_anchors_with_a_key_of_three_columns_work_as_declared_anchors(cli, shared_data):
    log = shared_data / "voicenet-opening.csv"
    cli("anchors", log, "--count", 40, "--out", "anchors.csv")
    assert list(pd.read_csv("anchors.csv"))[:3] == ["file_name", "queried_emotion", "task_type"]
    assert cli("anchors", log, "--anchors", "anchors.csv", "--json").json["declared"] == 40
    assert cli("check", log, "--anchors", "anchors.csv", "--json").json["agreement"]["anchor_pairs"]


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["note", "Coached", "--rater", "ratr_1"], "Did you mean 'rater_1'?"),
        (["note", "Coached", "--at", "3/4/26"], "is not a time"),
        (["note", " "], "The note is empty"),
        (["note", "--rater", "rater_1"], "Say what was done"),
        (["note", "--remove", "7"], "There is no note 7"),
        (["calibrate", "--only", "newcomer"], "has no ratings"),
        (["calibrate", "--max-gap", "15"], "--max-gap: '15' is not a share"),
        (["anchors", "--gap", "0"], "at least 1%"),
    ],
)
def test_a_slip_is_named(cli, campaign, arguments, advice):
    outcome = cli(*arguments)
    assert outcome.code == 2
    assert advice in outcome.err
