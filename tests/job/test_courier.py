"""Delivery through the outbox, when servers and disks misbehave."""

import json
import resource
import subprocess
import sys

import pytest

from monitor.notify import secrets
from tests.notify.servers import DROP, HANG, SECRET, Reply


@pytest.fixture
def troubled(campaign):
    campaign.go_wrong("ann")
    return campaign


@pytest.mark.parametrize("trouble", [Reply(503), Reply(200, "<html>"), DROP])
def test_a_message_waits_out_trouble_and_arrives_once_and_in_order(troubled, slack, trouble):
    slack.trouble = trouble
    assert "1 message to slack not yet delivered" in troubled.run().problems[0]
    troubled.recover("ann")
    troubled.run()
    assert slack.attempts == 2
    slack.trouble = None
    assert troubled.run().is_good
    troubled.run()
    assert [title.split()[0] for title in slack.titles] == ["ann", "Resolved:"]


def test_retry_after_binds_even_a_one_shot_run(troubled, slack):
    slack.trouble = Reply(429, headers={"Retry-After": "120"})
    assert (troubled.run().retry_at - troubled.now).seconds == 120
    slack.trouble = None
    troubled.run(seconds=119)
    assert slack.attempts == 1
    troubled.run(seconds=1)
    assert len(slack.posts) == 1


def test_a_scheduled_run_waits_out_the_back_off(troubled, slack):
    slack.trouble = Reply(500)
    troubled.run()
    troubled.run(eager=False, seconds=1)
    assert slack.attempts == 1
    troubled.run(eager=False, seconds=1)
    assert slack.attempts == 2


def test_a_channel_that_hangs_holds_up_no_other(troubled, slack, webhook, monkeypatch):
    monkeypatch.setattr("monitor.notify.slack_webhook.TIMEOUT_SECONDS", 120)
    slack.trouble, accept = HANG, webhook.accept

    def accept_and_release_slack(request):
        slack.trouble = None
        slack.released.set()
        return accept(request)

    webhook.accept = accept_and_release_slack
    assert not troubled.run().problems
    assert len(slack.posts) == len(webhook.posts) == 1


def test_a_revoked_token_is_reported_everywhere_and_shown_nowhere(
    troubled, bot, mailbox, cli, heartbeat
):
    troubled.configure(slack={"channel": "#alerts"}, email=mailbox.settings | {"security": "none"})
    bot.trouble = Reply(200, json.dumps({"ok": False, "error": "token_revoked", "token": SECRET}))
    run, status = cli("run", "--once"), cli("status")
    assert (run.code, heartbeat.attempts) == (2, 0)
    assert "token_revoked" in run.err
    assert "token_revoked" in status.out
    assert "token_revoked" in troubled.page("alerts.html")
    assert mailbox.mails[1]["Subject"].endswith("Slack is failing")
    said = [run.out, run.err, status.out, cli("status", "--json").out, *map(str, mailbox.mails)]
    assert SECRET not in "".join(said)
    for file in filter(lambda path: path.is_file(), troubled.folder.rglob("*")):
        assert SECRET.encode() not in file.read_bytes()

    bot.trouble = None
    assert cli("run", "--once").code == 0
    assert [title.split()[0] for title in bot.titles] == ["ann"]
    assert mailbox.mails[2]["Subject"].endswith("Resolved: Slack is failing")


def test_a_long_outage_is_reported_on_the_other_channels_and_piles_up_no_reminders(
    troubled, slack, webhook
):
    slack.trouble = Reply(503)
    assert troubled.run().is_good
    assert not troubled.run(hours=1).is_good
    assert webhook.titles[-1] == "Slack is failing"
    assert "1 message to slack" in troubled.run(days=3).problems[0]


def test_a_message_that_is_refused_for_itself_blocks_no_other(troubled, slack):
    slack.trouble = Reply(400, "invalid_blocks")
    troubled.run()
    troubled.go_wrong("cy")
    troubled.run()
    assert slack.attempts == 3


def test_a_channel_that_is_turned_on_later_hears_of_what_is_open(troubled, slack, monkeypatch):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(secrets.SLACK_WEBHOOK_URL)
        assert "No channel is on" in troubled.run().summary
    troubled.run()
    assert len(slack.posts) == 1


def test_a_bot_attaches_a_chart_follows_up_in_the_thread_and_edits_on_resolution(troubled, bot):
    troubled.configure(slack={"channel": "#alerts"})
    troubled.run()
    troubled.run(days=1)
    troubled.recover("ann")
    troubled.run()
    first, reminder, closure = bot.posts
    assert (first["channel"], first.get("thread_ts")) == ("#alerts", None)
    assert (reminder["thread_ts"], reminder["reply_broadcast"]) == ("1.0", True)
    assert (closure["channel"], closure["thread_ts"]) == ("C1", "1.0")
    [edit], [chart] = bot.bodies("chat.update"), bot.bodies("upload")
    assert edit["ts"] == "1.0"
    assert "Resolved" in edit["blocks"][0]["text"]["text"]
    assert chart.startswith(b"\x89PNG")
    assert bot.bodies("files.completeUploadExternal")[0]["thread_ts"] == "1.0"


def test_a_failed_upload_does_not_repeat_the_alert(troubled, bot):
    troubled.configure(slack={"channel": "#alerts"})
    bot.trouble, bot.troubled_method = Reply(500), "upload"
    assert "without its files" in troubled.run().problems[0]
    troubled.run()
    assert len(bot.posts) == 1


def test_a_full_disk_loses_nothing_and_raises_the_alarm(campaign, cli, webhook):
    """A limit on file size stands in for the disk: the database can be read, and not written."""
    cli("run", "--once")
    campaign.go_wrong("ann")
    limit = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, (4096, 4096))"
    command = [sys.executable, "-Bc", f"{limit}; import monitor.__main__", "run", "--once"]
    for _ in range(3):
        full = subprocess.run(command, capture_output=True, text=True)
        assert full.returncode == 2
        assert "File too large" in full.stderr
        assert len(full.stderr.splitlines()) <= 2
    assert webhook.titles == ["The monitor has failed 3 runs in a row"]
    assert "20 new ratings, 40 in all" in cli("run", "--once").out
    assert [post["type"] for post in webhook.posts] == ["notice", "alert", "notice"]
