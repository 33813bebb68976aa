"""HTML e-mail over SMTP, with a text part and inline charts."""

import smtplib
import ssl
from contextlib import closing, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime

from monitor.config import Settings
from monitor.config.operation import Email
from monitor.notify import secrets
from monitor.notify.channel import TIMEOUT_SECONDS, Parcel, Receipt
from monitor.notify.errors import DeliveryError, connection_error
from monitor.notify.text import compose
from monitor.reports import render

_DOMAIN = "annotation-monitor.invalid"
_LONGEST_SUBJECT = 200


def send(parcel: Parcel, settings: Settings) -> Receipt:
    mail = _build(parcel, settings)
    try:
        refused = _submit(mail, settings.email)
    except smtplib.SMTPRecipientsRefused as error:
        code, reply = min(error.recipients.values())
        raise _refusal(code, reply, "Check `email.to`.") from None
    except smtplib.SMTPAuthenticationError as error:
        remedy = f"Check `email.user` and {secrets.SMTP_PASSWORD}."
        raise _refusal(error.smtp_code, "the login was refused", remedy) from None
    except smtplib.SMTPResponseException as error:
        remedy = "Check `email.sender` and `email.user`."
        raise _refusal(error.smtp_code, error.smtp_error, remedy) from None
    except smtplib.SMTPNotSupportedError as error:
        raise DeliveryError(
            "channel", f"{error} Check `email.security` and `email.port`."
        ) from None
    except OSError as error:
        raise connection_error(error) from None
    return Receipt(remarks=tuple(f"The mail server refused {address}." for address in refused))


def _build(parcel: Parcel, settings: Settings) -> EmailMessage:
    envelope = parcel.envelope
    text = compose(envelope.message, settings)
    mail = EmailMessage(SMTP.clone(cte_type="7bit"))
    # The mail library would decode a name such as =?utf-8?q?=0A?= into a line break.
    mail["Subject"] = f"[{text.campaign}] {text.title}".replace("=?", "= ?")[:_LONGEST_SUBJECT]
    mail["From"] = settings.email.sender or settings.email.to[0]
    mail["To"] = ", ".join(settings.email.to)
    mail["Date"] = format_datetime(envelope.queued)
    mail["Message-ID"] = f"<{envelope.id}@{_DOMAIN}>"
    mail["Auto-Submitted"] = "auto-generated"
    images = [each for each in parcel.attachments if each.content_type == "image/png"]
    charts = {f"{number}.{envelope.id}@{_DOMAIN}": each for number, each in enumerate(images)}
    mail.set_content(str(text))
    mail.add_alternative(render("mail.html", settings, text=text, charts=charts), subtype="html")
    *_, page = mail.iter_parts()
    assert isinstance(page, EmailMessage)
    for content_id, chart in charts.items():
        page.add_related(chart.content, "image", "png", cid=f"<{content_id}>")
    for each in parcel.attachments:
        if each not in images:
            mail.add_attachment(each.content, *each.content_type.split("/"), filename=each.name)
    return mail


def _submit(mail: EmailMessage, email: Email) -> list[str]:
    """Returns the addresses that were refused while others were accepted."""
    host, trusted = email.host or "", ssl.create_default_context()
    server = (
        smtplib.SMTP_SSL(host, email.port, timeout=TIMEOUT_SECONDS, context=trusted)
        if email.security == "tls"
        else smtplib.SMTP(host, email.port, timeout=TIMEOUT_SECONDS)
    )
    with closing(server):
        if email.security == "starttls":
            server.starttls(context=trusted)
        if email.user:
            server.login(email.user, secrets.read_password(secrets.SMTP_PASSWORD))
        refused = server.send_message(mail)
        with suppress(OSError):  # the mail has been accepted, and must not be sent again
            server.quit()
    return list(refused)


def _refusal(code: int, reply: str | bytes, remedy: str) -> DeliveryError:
    words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    answer = f"The mail server answered {code} ({secrets.scrub(' '.join(words.split()))[:120]})."
    if code < 500:
        return DeliveryError("temporary", answer)
    if code == 552:
        return DeliveryError("message", answer)
    return DeliveryError("channel", f"{answer} {remedy}")
