from tests.notify.fixtures import bot, heartbeat, mailbox, slack, webhook  # noqa: F401
