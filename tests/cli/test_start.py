from pathlib import Path

import pytest

from monitor.config import load_settings

LOG = "worker,item,label\nr1,a,yes\nr2,a,no\n"


def test_the_demo_finds_the_gap_and_writes_its_pages(cli):
    demo = cli("demo")
    assert demo.code == 0
    assert "simulated" in demo.out
    for page in ("report.html", "alerts.html"):
        assert "Simulated" in Path("monitor-demo", page).read_text(encoding="utf-8")
    result = cli("check", "-c", "monitor-demo/rules.yaml", "--json").json
    unlikely = sorted(row["rate"] for row in result["rates"] if row["task_type"] == "unlikely")
    assert unlikely == pytest.approx([0.116, 0.455, 0.674], abs=0.02)
    assert "gap" in {alert["kind"] for alert in result["alerts"]}


def test_the_demo_leaves_a_real_campaign_alone(cli):
    Path("rules.yaml").write_text("name: Ours")
    assert cli("demo", "--out", ".").code == 2
    assert Path("rules.yaml").read_text() == "name: Ours"


def test_init_keeps_the_flags_and_pins_the_labels(cli):
    Path("log #1.csv").write_text(LOG)
    assert cli("init", "log #1.csv", "--rater", "worker").code == 0
    settings = load_settings(Path("rules.yaml"))
    assert (settings.sources, settings.rater) == ((Path("log #1.csv"),), "worker")
    assert (settings.present, settings.absent) == (("yes",), ("no",))
    assert cli("check", "--json").json["ratings"] == 2


def test_init_pins_the_labels_of_several_questions(cli):
    Path("log.csv").write_text("rater,item,toxic,fluency\nr1,a,yes,3\nr2,a,no,5\n")
    assert cli("init", "log.csv", "--label", "toxic,fluency").code == 0
    assert load_settings(Path("rules.yaml")).absent == ("no",)
    assert cli("check", "--json").json["ratings"] == 4


def test_init_never_overwrites(cli):
    Path("log.csv").write_text(LOG)
    Path("rules.yaml").write_text("name: Ours")
    assert cli("init", "log.csv").code == 2
    assert Path("rules.yaml").read_text() == "name: Ours"


def test_a_campaign_can_start_before_its_first_rating(cli):
    Path("logs").mkdir()
    assert cli("init", "logs").code == 0
    assert cli("run", "--once").code == 0
    Path("logs/first.csv").write_text(LOG)
    assert cli("run", "--once").code == 0
    assert cli("status", "--json").json["ratings"] == 2
