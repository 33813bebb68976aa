"""What every channel is given, and what it gives back."""

from dataclasses import dataclass
from typing import Literal, Protocol

from monitor.alerts import Alert
from monitor.alerts.outbox import Envelope, Thread
from monitor.config import Settings

TIMEOUT_SECONDS = 10
ALERT_PAGE = "alerts.html"  # in the output folder; messages link to it


@dataclass(frozen=True)
class Attachment:
    name: str
    content_type: Literal["image/png", "text/html"]
    content: bytes
    description: str


@dataclass(frozen=True)
class Conversation:
    """An earlier Slack message, with the alerts that it announced as they stand now."""

    thread: Thread
    alerts: tuple[Alert, ...]


@dataclass(frozen=True)
class Parcel:
    envelope: Envelope
    attachments: tuple[Attachment, ...] = ()
    earlier: tuple[Conversation, ...] = ()


@dataclass(frozen=True)
class Receipt:
    threads: tuple[Thread, ...] = ()  # those that this message began
    remarks: tuple[str, ...] = ()  # on an extra that failed, though the message arrived


class Sender(Protocol):
    def __call__(self, parcel: Parcel, settings: Settings) -> Receipt:
        """Make one attempt, and raise DeliveryError if it fails."""
