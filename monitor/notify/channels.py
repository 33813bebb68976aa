"""The channels, and which of them are on. A new one is a module with `send`, and an entry here."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from importlib import import_module

from monitor.alerts.messages import Message
from monitor.alerts.outbox import Envelope, Setback
from monitor.config import Settings
from monitor.config.operation import Route
from monitor.errors import MonitorError
from monitor.notify import secrets
from monitor.notify.channel import Parcel, Receipt, Sender
from monitor.notify.errors import DeliveryError


@dataclass(frozen=True)
class Channel:
    name: str  # also its section of the settings
    module: str
    is_on: Callable[[Settings], bool]
    takes_files: bool = False

    def route(self, settings: Settings) -> Route:
        route: Route = getattr(settings, self.name)
        return route

    def attempt(self, parcel: Parcel, settings: Settings) -> Receipt | Setback:
        """Whatever goes wrong with one channel must not reach the others, or show a secret."""
        try:
            send: Sender = import_module(f"monitor.notify.{self.module}").send
            receipt = send(parcel, settings)
        except DeliveryError as error:
            setback = error.setback
        except MonitorError as error:
            setback = Setback("channel", " ".join(str(error).splitlines()))
        except Exception as error:
            setback = Setback("temporary", f"Sending failed ({type(error).__name__}).")
        else:
            return replace(receipt, remarks=tuple(map(secrets.scrub, receipt.remarks)))
        return replace(setback, reason=secrets.scrub(setback.reason))

    def send_now(self, message: Message, settings: Settings, now: datetime) -> Setback | None:
        """One attempt that bypasses the outbox."""
        result = self.attempt(Parcel(Envelope.sealing(message, self.name, now)), settings)
        return result if isinstance(result, Setback) else None


def _uses_bot(settings: Settings) -> bool:
    """A token with no channel to post to gives way to a webhook, or else reports what it lacks."""
    has_choice = secrets.is_set(secrets.SLACK_WEBHOOK_URL)
    return secrets.is_set(secrets.SLACK_BOT_TOKEN) and bool(
        settings.slack.channel or not has_choice
    )


def _uses_slack_webhook(settings: Settings) -> bool:
    return secrets.is_set(secrets.SLACK_WEBHOOK_URL) and not _uses_bot(settings)


CHANNELS = (
    Channel("slack", "slack_bot", _uses_bot, takes_files=True),
    Channel("slack", "slack_webhook", _uses_slack_webhook),
    Channel("email", "mail", lambda settings: bool(settings.email.to), takes_files=True),
    Channel("webhook", "webhook", lambda settings: secrets.is_set(secrets.WEBHOOK_URL)),
)


def channels_on(settings: Settings) -> tuple[Channel, ...]:
    return tuple(channel for channel in CHANNELS if channel.is_on(settings))
