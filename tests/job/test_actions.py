"""ack, silence, retire and backup, from the command line."""

from datetime import UTC, datetime

import duckdb
import pytest


@pytest.fixture
def firing(campaign, webhook):
    campaign.now = datetime.now(UTC)
    campaign.go_wrong("ann")
    campaign.run()
    webhook.requests.clear()
    return campaign


def test_ack_stops_reminders_and_not_the_resolution(firing, cli, webhook):
    [alert] = firing.alerts
    assert cli("ack", alert.id).out == f"Acknowledged 1 alert ({alert.id}).\n"
    firing.run(days=2)
    assert "cknowledged" in firing.page("alerts.html")
    firing.recover("ann")
    firing.run()
    assert [post["type"] for post in webhook.posts] == ["closure"]


def test_a_silence_stops_messages_until_it_expires_and_changes_no_state(firing, cli, webhook):
    assert cli("silence", "too-high", "--for", "2d").code == 0
    firing.go_wrong("cy")
    firing.run(hours=47)
    assert [alert.state for alert in firing.alerts] == ["firing", "firing"]
    assert webhook.posts == []
    firing.run(hours=2)
    assert [post["type"] for post in webhook.posts] == ["alert", "reminder"]


def test_a_silence_is_listed_and_can_be_lifted(firing, cli, webhook):
    cli("silence", "ANN", "--for", "9d")
    assert cli("status", "--json").json["health"]["silences"][0]["target"] == "ann"
    assert cli("silence", "ann", "--undo").out == "Ended 1 silence.\n"
    firing.run(days=1)
    assert len(webhook.posts) == 1


def test_retiring_a_rater_closes_their_alerts_with_that_reason(firing, cli, webhook):
    assert "closes 1 alert" in cli("retire", "ann").out
    firing.go_wrong("ann")
    firing.run()
    [post] = webhook.posts
    assert "The rater was retired." in post["text"]
    assert "Retired: ann" in firing.page("status.html")
    cli("retire", "ann", "--undo")
    firing.run()
    assert [alert.closure for alert in firing.alerts] == ["retired", None]


def test_a_slip_is_explained_and_changes_nothing(firing, cli):
    slips = {
        ("ack", "annn"): "Did you mean 'ann'?",
        ("ack",): "--all",
        ("retire", "nobody"): "not a rater",
        ("retire", "ann", "--undo"): "not a retired rater",
        ("silence", "ann", "--for", "soon"): "30s, 5m",
        ("silence", "ann", "--for", "999999w"): "too long",
        ("silence", "ann", "--undo"): "no such silence",
        ("backup", firing.database): "already exists",
    }
    before = firing.alerts
    for arguments, complaint in slips.items():
        outcome = cli(*arguments)
        assert outcome.code == 2
        assert complaint in outcome.err
    assert firing.alerts == before


def test_a_restored_backup_catches_up_and_repeats_nothing(firing, cli, webhook):
    assert cli("backup", "saved/it's a copy.duckdb").code == 0
    firing.rate("bo")
    firing.run()
    (firing.folder / "saved/it's a copy.duckdb").replace(firing.database)
    assert firing.run().summary.startswith("20 new ratings, 60 in all. 1 open alert.")
    assert webhook.posts == []


@pytest.mark.parametrize("fate", ["newer", "empty", "cut short", "overwritten inside"])
def test_a_newer_or_damaged_database_is_refused_and_left_untouched(firing, cli, fate):
    whole = firing.database.read_bytes()
    if fate == "newer":
        with duckdb.connect(firing.database) as database:
            database.execute("INSERT INTO schema_version VALUES (999)")
    else:
        size = {"empty": 0, "cut short": 20_000, "overwritten inside": 13_000}[fate]
        firing.database.write_bytes(whole[:size].ljust(len(whole) * ("inside" in fate), b"x"))
    before = firing.database.read_bytes()
    for command in (["run", "--once"], ["status"], ["ack", "--all"], ["backup", "copy.duckdb"]):
        outcome = cli(*command)
        assert outcome.code == 2
        assert "left as it is" in outcome.err
    assert firing.database.read_bytes() == before
