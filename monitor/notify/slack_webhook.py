"""Slack through an incoming webhook: one fixed channel, with no threads and no files."""

import re
from http.client import HTTPException

from slack_sdk.webhook import WebhookClient

from monitor.config import Settings
from monitor.notify import secrets
from monitor.notify.blocks import payload
from monitor.notify.channel import TIMEOUT_SECONDS, Parcel, Receipt
from monitor.notify.errors import DeliveryError, connection_error, http_error
from monitor.notify.text import compose

_REMEDY = f"Check {secrets.SLACK_WEBHOOK_URL}, or make a new webhook."


def send(parcel: Parcel, settings: Settings) -> Receipt:
    # The SDK's own retry would post twice when a connection drops.
    url = secrets.read_url(secrets.SLACK_WEBHOOK_URL)
    client = WebhookClient(url, timeout=TIMEOUT_SECONDS, retry_handlers=[])
    try:
        response = client.send_dict(payload(compose(parcel.envelope.message, settings)))
    except (OSError, HTTPException) as error:
        raise connection_error(error) from None
    body = response.body.strip()
    if response.status_code != 200:
        code = body if re.fullmatch(r"[a-z_]{1,60}", body) else ""
        raise http_error(response.status_code, response.headers, _REMEDY, code)
    if body != "ok":
        raise DeliveryError("channel", f"The server answered 200, but not with 'ok'. {_REMEDY}")
    return Receipt()
