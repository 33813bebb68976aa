"""Why a send failed, in terms of what to do about it."""

import ssl
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from monitor.alerts.outbox import Fault, Setback


class DeliveryError(Exception):
    def __init__(self, fault: Fault, reason: str, wait_seconds: float | None = None) -> None:
        super().__init__(reason)
        self.setback = Setback(fault, reason, wait_seconds)


def http_error(
    status: int, headers: Mapping[str, str], remedy: str, code: str = ""
) -> DeliveryError:
    """`code` is the server's own short name for the error, where it has one."""
    answer = f"The server answered {status}{f' ({code})' if code else ''}."
    if status in (408, 425, 429) or status >= 500:
        return DeliveryError("temporary", answer, _retry_after(headers))
    if status in (400, 413, 422):
        return DeliveryError("message", f"{answer} It did not accept this message.")
    return DeliveryError("channel", f"{answer} {remedy}")


def connection_error(error: BaseException) -> DeliveryError:
    """Libraries wrap a socket's error in their own, so look at what caused it."""
    if isinstance(error, ssl.SSLCertVerificationError):
        return DeliveryError(
            "channel",
            f"The server's certificate is not trusted: {error.verify_message.rstrip('.')}. "
            "For a private authority, name its certificate in SSL_CERT_FILE.",
        )
    if isinstance(error, TimeoutError):
        return DeliveryError("temporary", "The server did not answer in time.")
    if isinstance(error, OSError) and error.strerror:
        return DeliveryError("temporary", f"The connection failed: {error.strerror}.")
    if cause := error.__cause__ or error.__context__:
        return connection_error(cause)
    return DeliveryError("temporary", f"The connection failed ({type(error).__name__}).")


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """The header holds a number of seconds, or a date."""
    asked = next((value for name, value in headers.items() if name.lower() == "retry-after"), "")
    with suppress(ValueError):
        return max(0.0, float(asked))
    with suppress(ValueError, TypeError):
        return max(0.0, (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds())
    return None
