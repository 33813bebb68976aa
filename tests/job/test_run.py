"""An alert's life, run by run."""

import subprocess
import sys

import pytest

from monitor.job import steps


def kinds(server):
    return [post["type"] for post in server.posts]


def test_an_alert_is_announced_once_repeated_daily_and_resolved_on_evidence(campaign, webhook):
    campaign.go_wrong("ann")
    assert "1 new alert" in campaign.run().summary
    campaign.go_wrong("ann")
    campaign.run(hours=23)
    assert kinds(webhook) == ["alert"]
    campaign.rate("bo")  # ann is on holiday, which is no recovery
    campaign.run(hours=1)
    campaign.run(hours=1)
    assert kinds(webhook) == ["alert", "reminder"]
    assert campaign.alerts[0].finding.summary in campaign.page("alerts.html").replace("&#39;", "'")
    campaign.recover("ann")
    campaign.run(hours=1)
    campaign.run(days=3)
    assert kinds(webhook) == ["alert", "reminder", "closure"]
    assert [alert.state for alert in campaign.alerts] == ["resolved"]


def test_an_idle_run_sends_and_writes_nothing(campaign, slack):
    campaign.go_wrong("ann")
    campaign.run()
    files = [campaign.database, *(campaign.folder / "reports").iterdir()]
    before = [file.stat().st_mtime_ns for file in files]
    assert campaign.run(minutes=5).summary == "No new ratings, 40 in all. 1 open alert."
    assert [file.stat().st_mtime_ns for file in files] == before
    assert slack.attempts == 1


def test_an_idle_run_loads_no_heavy_library(campaign, cli, slack):
    cli("run", "--once")
    command = [sys.executable, "-X", "importtime", "-m", "monitor", "run", "--once"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    heavy = {"pandas", "scipy", "matplotlib", "jinja2", "slack_sdk", "httpx", "apscheduler", "rich"}
    assert "duckdb" in loaded
    assert not loaded & heavy


def test_a_first_run_on_a_long_history_sends_one_digest(campaign, webhook):
    campaign.go_wrong("ann", "cy", "di")
    campaign.recover("cy")
    campaign.run()
    assert webhook.titles == ["2 open alerts: ann and di"]
    assert len(webhook.posts[0]["alerts"]) == 3


def test_channels_are_routed_by_severity_and_kind(campaign, slack, webhook):
    stale = {"stale-feed": {"after": "1h", "severity": "critical"}}
    campaign.configure(stale, slack={"severity": "critical"}, webhook={"kinds": ["gap"]})
    campaign.go_wrong("ann")
    campaign.run()
    campaign.run(hours=2)
    assert slack.titles == ["No new ratings"]
    assert [alert["rule"] for post in webhook.posts for alert in post["alerts"]] == ["too-high"]


def test_a_run_that_fails_part_way_stores_nothing_and_loses_nothing(campaign, webhook):
    campaign.run()
    campaign.go_wrong("ann")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steps, "save_state", lambda *_: 1 / 0)
        assert not campaign.run().is_good
    assert (campaign.alerts, webhook.posts) == ((), [])
    assert campaign.run().summary.startswith("20 new ratings, 40 in all. 1 new alert")


def test_a_broken_template_holds_back_no_message(campaign, webhook):
    (campaign.folder / "mine").mkdir()
    (campaign.folder / "mine" / "status.html").write_text("{% if %}")
    campaign.configure(templates="mine")
    campaign.go_wrong("ann")
    assert "status.html, line 1" in campaign.run().problems[0]
    assert kinds(webhook) == ["alert"]
    (campaign.folder / "mine" / "status.html").write_text("Mended")
    assert campaign.run().is_good
    assert campaign.page("status.html") == "Mended"


def test_an_empty_folder_is_waited_on_and_a_missing_one_is_an_error(campaign):
    campaign.log.unlink()
    assert campaign.run().is_good
    campaign.log.parent.rmdir()
    outcome = campaign.run()
    assert not outcome.is_good
    assert str(campaign.log.parent) in outcome.problems[0]


@pytest.mark.parametrize("fate", ["truncated", "rotated", "deleted"])
def test_stored_ratings_outlive_their_file(campaign, webhook, fate):
    campaign.go_wrong("ann")
    campaign.run()
    header = campaign.log.read_text().splitlines(keepends=True)[0]
    if fate == "rotated":
        campaign.log.rename(campaign.log.with_suffix(".csv.1"))
    elif fate == "deleted":
        campaign.log.unlink()
        campaign.run()
    campaign.log.write_text(header)
    campaign.rate("bo")
    assert "60 in all. 1 open alert" in campaign.run(days=0.5).summary
    assert kinds(webhook) == ["alert"]


def test_a_correction_in_place_withdraws_the_alert_that_rested_on_it(campaign, webhook):
    campaign.go_wrong("ann")
    campaign.run()
    campaign.log.write_text(campaign.log.read_text().replace(",present,", ",absent,"))
    assert "40 in all" in campaign.run().summary
    assert [alert.closure for alert in campaign.alerts] == ["withdrawn"]
    assert webhook.titles[-1].startswith("Closed: ann")
