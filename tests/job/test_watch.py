"""The monitor watching itself."""

from dataclasses import replace
from datetime import timedelta

import pytest

from monitor.errors import MonitorError
from monitor.job import record, steps
from tests.notify.servers import Reply


def test_a_feed_is_stale_only_after_enough_working_time(campaign, webhook):
    campaign.configure({"stale-feed": {"after": "4h"}}, working_hours="mon-fri 09:00-17:00")
    campaign.run(days=3, hours=6)  # Friday, 15:00
    campaign.run(days=2, hours=19)  # Monday, 10:00
    assert webhook.titles == []
    campaign.run(hours=1)
    campaign.run(hours=1)
    campaign.rate("bo")
    campaign.run()
    assert webhook.titles == ["No new ratings", "Resolved: No new ratings"]


def test_a_jump_in_rejected_rows(campaign, webhook):
    campaign.rate("bo", ["present", "absent"] * 30)
    campaign.run()
    campaign.rate("", ["present"] * 2)
    campaign.run()
    assert webhook.titles == []
    campaign.rate("", ["present"] * 18)
    campaign.run()
    assert "20 of the latest 20 rows were rejected" in webhook.posts[0]["text"]
    campaign.recover("bo")
    campaign.run()
    assert webhook.titles == ["Rejected rows", "Resolved: Rejected rows"]


def test_a_source_that_stays_unreadable_is_reported_while_the_others_load(campaign, webhook):
    broken = campaign.log.with_name("half-written.parquet")
    broken.write_bytes(b"PAR1\x00\x01")
    outcomes = [campaign.run() for _ in range(3)]
    assert [outcome.is_good for outcome in outcomes] == [True, True, False]
    assert "20 in all" in outcomes[0].summary
    assert "half-written.parquet" in campaign.page("status.html")
    broken.unlink()
    assert campaign.run().is_good
    assert webhook.titles == ["Unreadable source", "Resolved: Unreadable source"]


def test_repeated_failures_raise_one_alarm_and_stop_the_heartbeat(campaign, webhook, heartbeat):
    campaign.run()
    healthy = campaign.database.read_bytes()
    campaign.database.write_bytes(b"damaged")
    for _ in range(5):
        assert "left as it is" in campaign.run(minutes=5).problems[0]
    assert heartbeat.attempts == 1
    campaign.database.write_bytes(healthy)
    campaign.run()
    assert webhook.titles == [
        "The monitor has failed 3 runs in a row",
        "The monitor is running again",
    ]
    assert heartbeat.attempts == 2


def test_runs_that_keep_being_killed_raise_the_alarm(campaign, webhook, monkeypatch):
    def die(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(steps, "take_in", die)
    for _ in range(4):
        with pytest.raises(KeyboardInterrupt):
            campaign.run(minutes=15)
    assert "killed before they finished" in webhook.posts[0]["text"]


def test_two_runs_never_overlap_and_one_that_hangs_is_reported(campaign, webhook, monkeypatch):
    monkeypatch.setattr(record, "RUN_PATIENCE_SECONDS", 0)
    with record.run_lock(campaign.database):
        running = replace(record.RunRecord(), running_since=campaign.now, unfinished=1)
        record.write_record(campaign.database, running)
        for minutes, alarms in [(5, 0), (60, 1), (5, 1)]:
            campaign.now += timedelta(minutes=minutes)
            with pytest.raises(MonitorError, match="Another run"):
                campaign.run()
            assert len(webhook.posts) == alarms
    assert not campaign.database.exists()


def test_a_failed_heartbeat_is_mentioned_and_fails_no_run(campaign, heartbeat):
    heartbeat.trouble = Reply(500)
    outcome = campaign.run()
    assert outcome.is_good
    assert outcome.problems == ("The heartbeat failed. The server answered 500.",)


def test_mending_the_rejected_rows_resolves_their_alert(campaign, webhook):
    campaign.rate("", ["present", "absent"] * 6)
    campaign.run()
    campaign.log.write_text(campaign.log.read_text().replace("\n,", "\ncy,"))
    campaign.run()
    assert webhook.titles == ["Rejected rows", "Resolved: Rejected rows"]
