"""What every channel over HTTP must do."""

import json
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from monitor.alerts.messages import Message
from monitor.config import load_settings
from monitor.notify import secrets
from monitor.notify.channels import CHANNELS, channels_on
from tests.alerts.samples import NOW, alert
from tests.notify.servers import DROP, HANG, SECRET, Reply

FIXTURES = {"slack_bot": "bot", "slack_webhook": "slack", "webhook": "webhook"}


@pytest.fixture(params=[channel.module for channel in CHANNELS if channel.name != "email"])
def server(request, monkeypatch):
    server = request.getfixturevalue(FIXTURES[request.param])
    server.module = request.param
    return server


def send():
    settings = load_settings(slack={"channel": "#alerts"})
    [channel] = channels_on(settings)
    return channel.send_now(Message("alert", (alert(),)), settings, NOW)


def test_a_message_arrives_once(server):
    assert send() is None
    [post] = server.posts
    assert alert().finding.summary in post["text"]


@pytest.mark.parametrize(
    ("trouble", "fault", "words"),
    [
        (Reply(429, headers={"Retry-After": "30"}), "temporary", "429"),
        (Reply(500, f"Failed for /hooks/{SECRET}"), "temporary", "500"),
        (Reply(503, "<html>Down</html>"), "temporary", "503"),
        (Reply(403, "invalid_token"), "channel", "403"),
        (Reply(404, f"xoxb-{SECRET}"), "channel", "404"),
        (Reply(400, "invalid_payload"), "message", "400"),
        (DROP, "temporary", "connection failed"),
        (HANG, "temporary", "in time"),
    ],
)
def test_trouble_is_classed_explained_and_not_retried_behind_our_back(
    server, trouble, fault, words, monkeypatch
):
    if trouble == HANG:
        monkeypatch.setattr(f"monitor.notify.{server.module}.TIMEOUT_SECONDS", 0.3)
    server.trouble = trouble
    setback = send()
    assert setback.fault == fault
    assert words in setback.reason
    assert SECRET not in setback.reason
    assert server.attempts == 1


def test_retry_after_is_read_as_seconds_or_a_date(server):
    in_an_hour = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    for asked, seconds in [("30", 30), (in_an_hour, pytest.approx(3600, abs=300)), ("soon", None)]:
        server.trouble = Reply(429, headers={"retry-after": asked})
        assert send().wait_seconds == seconds


def test_a_server_that_is_down_is_tried_again(server):
    server.shutdown()
    server.socket.close()
    assert (send().fault, send().reason) == (
        "temporary",
        "The connection failed: Connection refused.",
    )


@pytest.mark.parametrize("fixture", ["slack", "bot"])
@pytest.mark.parametrize("body", ["<html>Sign in to the Wi-Fi</html>", "", '{"ok": false}'])
def test_a_200_that_is_not_slacks_ok_is_no_delivery(fixture, body, request):
    request.getfixturevalue(fixture).trouble = Reply(200, body)
    assert "answered 200, but not" in send().reason


def test_a_revoked_token_names_the_remedy(bot):
    bot.trouble = Reply(200, json.dumps({"ok": False, "error": "token_revoked"}))
    setback = send()
    assert setback.fault == "channel"
    assert "token_revoked" in setback.reason
    assert secrets.SLACK_BOT_TOKEN in setback.reason


@pytest.mark.parametrize("typed", ["{url}/a b{secret}", '"{url}/{secret}"', "{url}/\n{secret}"])
def test_a_malformed_secret_is_named_and_never_quoted(server, typed, monkeypatch, caplog):
    variables = secrets.SLACK_BOT_TOKEN, secrets.SLACK_WEBHOOK_URL, secrets.WEBHOOK_URL
    [variable] = filter(secrets.is_set, variables)
    monkeypatch.setenv(variable, typed.format(url=server.url, secret=SECRET))
    reason = send().reason
    assert variable in reason
    assert SECRET not in reason + caplog.text
    assert server.attempts == 0


def test_the_webhook_carries_the_alerts_as_data(webhook):
    send()
    [document] = webhook.posts
    assert (document["type"], document["alerts"]) == ("alert", [alert().to_dict()])


def test_notify_test_tries_each_channel_and_explains_a_failure(cli, slack, webhook, heartbeat):
    slack.trouble = Reply(404, "no_service")
    outcome = cli("notify-test")
    assert outcome.code == 2
    assert outcome.out == "webhook: delivered.\nheartbeat: delivered.\n"
    assert "404 (no_service). Check MONITOR_SLACK_WEBHOOK_URL" in outcome.err
    slack.trouble = None
    assert cli("notify-test").code == 0


def test_notify_test_says_when_no_channel_is_on(cli):
    outcome = cli("notify-test")
    assert (outcome.code, outcome.err[:17]) == (2, "No channel is on.")
