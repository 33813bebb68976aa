"""Reading secrets from the environment, and keeping them out of everything else."""

import os
import re

from monitor.notify.errors import DeliveryError

SLACK_WEBHOOK_URL = "MONITOR_SLACK_WEBHOOK_URL"
SLACK_BOT_TOKEN = "MONITOR_SLACK_BOT_TOKEN"
SLACK_API_URL = "MONITOR_SLACK_API_URL"
SMTP_PASSWORD = "MONITOR_SMTP_PASSWORD"
WEBHOOK_URL = "MONITOR_WEBHOOK_URL"
HEARTBEAT_URL = "MONITOR_HEARTBEAT_URL"

_SECRET_NAME = re.compile(r"MONITOR_\w+_(URL|TOKEN|PASSWORD)")
_SHORTEST_URL_PART = 8


def is_set(variable: str) -> bool:
    return bool(os.environ.get(variable, "").strip())


def read_url(variable: str) -> str:
    return _read(variable, r"https?://[!-~]+", "an address that starts with https://")


def read_token(variable: str) -> str:
    return _read(variable, r"[\w.-]+", "the token alone")


def read_password(variable: str) -> str:
    return _read(variable, r"[ -~]+", "a password in ASCII")


def scrub(text: str) -> str:
    """Hide any secret that a server or a library has echoed."""
    secrets = set()
    for name, value in os.environ.items():
        if _SECRET_NAME.fullmatch(name) and (secret := value.strip()):
            secrets |= {secret, *(_url_parts(secret) if name.endswith("URL") else ())}
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return text


def _url_parts(url: str) -> list[str]:
    return [part for part in re.split(r"[/:@?&=#]", url) if len(part) >= _SHORTEST_URL_PART]


def _read(variable: str, pattern: str, expected: str) -> str:
    """Checked here, because HTTP libraries quote a malformed value in their errors."""
    value = os.environ.get(variable, "").strip()
    if not re.fullmatch(pattern, value, re.ASCII):
        raise DeliveryError(
            "channel", f"{variable} should hold {expected}, with no quotes or line breaks."
        )
    return value
