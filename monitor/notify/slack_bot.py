"""Slack through a bot token: follow-ups in the alert's thread, edits on resolution, and files."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackRequestError

from monitor.alerts.messages import Message
from monitor.alerts.outbox import Thread
from monitor.config import Settings
from monitor.notify import secrets
from monitor.notify.blocks import payload
from monitor.notify.channel import TIMEOUT_SECONDS, Parcel, Receipt
from monitor.notify.errors import DeliveryError, connection_error, http_error
from monitor.notify.text import compose

_MOST_EDITS = 10  # of earlier messages, for one closure; Slack limits their rate

_NEW_TOKEN = f"Install the app again, and put its token in {secrets.SLACK_BOT_TOKEN}."
_REMEDIES = {
    "invalid_auth": _NEW_TOKEN,
    "not_authed": _NEW_TOKEN,
    "token_revoked": _NEW_TOKEN,
    "token_expired": _NEW_TOKEN,
    "account_inactive": _NEW_TOKEN,
    "missing_scope": "Give the app the chat:write and files:write scopes, and install it again.",
    "channel_not_found": "Check `slack.channel`, and invite the app to that channel.",
    "not_in_channel": "Invite the app to the channel.",
    "is_archived": "Set `slack.channel` to a channel that is not archived.",
}
_PASSING = {
    "ratelimited",
    "internal_error",
    "fatal_error",
    "service_unavailable",
    "request_timeout",
}
_ABOUT_THE_MESSAGE = {"invalid_blocks", "msg_too_long", "msg_blocks_too_long"}


def send(parcel: Parcel, settings: Settings) -> Receipt:
    client, message = _client(), parcel.envelope.message
    if not (channel := settings.slack.channel):
        raise DeliveryError("channel", 'A bot token needs `slack.channel`, such as "#alerts".')
    parent = parcel.earlier[0].thread if len(parcel.earlier) == 1 else None
    with _explained():
        posted = client.chat_postMessage(
            channel=parent.conversation if parent else channel,
            thread_ts=parent.ts if parent else None,
            # A reminder that stayed in its thread would reach nobody who had missed the alert.
            reply_broadcast=True if parent and message.purpose == "reminder" else None,
            **payload(compose(message, settings)),
        )
    conversation, ts = posted["channel"], posted["ts"]
    remarks = [
        *_edit_earlier(client, parcel, settings),
        *_attach(client, parcel, conversation, parent.ts if parent else ts),
    ]
    announced = message.alerts if message.is_announcement else ()
    threads = (Thread(alert.id, channel, conversation, ts) for alert in announced)
    return Receipt(tuple(threads), tuple(remarks))


def _client() -> WebClient:
    is_redirected = secrets.is_set(secrets.SLACK_API_URL)
    return WebClient(
        secrets.read_token(secrets.SLACK_BOT_TOKEN),
        base_url=secrets.read_url(secrets.SLACK_API_URL) if is_redirected else WebClient.BASE_URL,
        timeout=TIMEOUT_SECONDS,
        retry_handlers=[],  # the SDK's own retry would post twice when a connection drops
    )


def _edit_earlier(client: WebClient, parcel: Parcel, settings: Settings) -> Iterator[str]:
    if parcel.envelope.message.purpose != "closure":
        return
    try:
        for earlier in parcel.earlier[:_MOST_EDITS]:
            edited = payload(compose(Message("alert", earlier.alerts), settings))
            with _explained():
                client.chat_update(
                    channel=earlier.thread.conversation,
                    ts=earlier.thread.ts,
                    text=edited["text"],
                    blocks=edited["blocks"],
                )
    except DeliveryError as error:
        yield f"The alert's first message was not updated. {error}"


def _attach(client: WebClient, parcel: Parcel, conversation: str, ts: str) -> Iterator[str]:
    files = [
        {"file": each.content, "filename": each.name, "title": each.name}
        for each in parcel.attachments
    ]
    if not files:
        return
    try:
        with _explained():
            client.files_upload_v2(file_uploads=files, channel=conversation, thread_ts=ts)
    except DeliveryError as error:
        yield f"The message arrived without its files. {error}"


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        raise _refusal(error) from None
    except (OSError, HTTPException, SlackRequestError) as error:
        raise connection_error(error) from None


def _refusal(error: SlackApiError) -> DeliveryError:
    response = error.response
    code = str(response.get("error", ""))
    if response.status_code != 200:
        return http_error(response.status_code, response.headers, "Check any proxy in between.")
    if not code.isidentifier():
        return DeliveryError("channel", "The server answered 200, but not as Slack does.")
    answer = f"Slack answered {code}. {_REMEDIES.get(code, '')}".strip()
    if code in _PASSING:
        return DeliveryError("temporary", answer)
    return DeliveryError("message" if code in _ABOUT_THE_MESSAGE else "channel", answer)
