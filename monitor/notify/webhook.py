"""A JSON document for your own systems, and the heartbeat for a dead man's switch."""

import ssl
from typing import Any

import httpx

from monitor.config import Settings
from monitor.notify import secrets
from monitor.notify.channel import TIMEOUT_SECONDS, Parcel, Receipt
from monitor.notify.errors import connection_error, http_error


def send(parcel: Parcel, settings: Settings) -> Receipt:
    from monitor.notify.text import compose  # kept off the heartbeat, which every run sends

    envelope = parcel.envelope
    text = compose(envelope.message, settings)
    document = {
        "version": 1,
        "id": envelope.id,
        "type": envelope.message.purpose,
        "campaign": settings.name,
        "created": envelope.queued.isoformat(),
        "title": text.title,
        "text": str(text),
        "link": text.link,
        "alerts": [alert.to_dict() for alert in envelope.message.alerts],
    }
    _request("POST", secrets.WEBHOOK_URL, document)
    return Receipt()


def ping_heartbeat() -> None:
    _request("GET", secrets.HEARTBEAT_URL)


def _request(method: str, variable: str, document: dict[str, Any] | None = None) -> None:
    url = secrets.read_url(variable)
    trusted = ssl.create_default_context()  # the system's certificates, as for the other channels
    try:
        response = httpx.request(
            method, url, json=document, timeout=TIMEOUT_SECONDS, verify=trusted
        )
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise connection_error(error) from None
    if not response.is_success:
        raise http_error(response.status_code, response.headers, f"Check {variable}.")
