"""Channels that are turned on and pointed at loopback servers."""

import pytest

from monitor.notify import secrets
from tests.notify.servers import SECRET, mail_server, web_server


def _listening(variable):
    @pytest.fixture
    def server(monkeypatch):
        with web_server() as server:
            monkeypatch.setenv(variable, f"{server.url}/hooks/{SECRET}")
            yield server

    return server


slack = _listening(secrets.SLACK_WEBHOOK_URL)
webhook = _listening(secrets.WEBHOOK_URL)
heartbeat = _listening(secrets.HEARTBEAT_URL)


@pytest.fixture
def bot(monkeypatch):
    with web_server() as server:
        monkeypatch.setenv(secrets.SLACK_API_URL, f"{server.url}/api/")
        monkeypatch.setenv(secrets.SLACK_BOT_TOKEN, f"xoxb-{SECRET}")
        yield server


@pytest.fixture
def mailbox():
    with mail_server() as mailbox:
        yield mailbox
