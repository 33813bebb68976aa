"""`monitor notify-test`: one message to each channel that is on, outside the outbox."""

from collections.abc import Iterator
from datetime import datetime

from monitor.alerts.messages import Message
from monitor.config import Settings
from monitor.notify import secrets
from monitor.notify.channels import channels_on
from monitor.notify.errors import DeliveryError
from monitor.notify.webhook import ping_heartbeat


def try_channels(settings: Settings, now: datetime) -> Iterator[tuple[str, str | None]]:
    """Each channel's name, and why it failed if it did."""
    message = Message(
        "notice", title="A test from annotation-monitor", lines=("Alerts will arrive here.",)
    )
    for channel in channels_on(settings):
        setback = channel.send_now(message, settings, now)
        yield channel.name, setback.reason if setback else None
    if secrets.is_set(secrets.HEARTBEAT_URL):
        try:
            ping_heartbeat()
        except DeliveryError as error:
            yield "heartbeat", str(error)
        else:
            yield "heartbeat", None
