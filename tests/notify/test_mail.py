import ssl

import pytest
import trustme

from monitor.alerts.messages import Message
from monitor.alerts.outbox import Envelope
from monitor.config import load_settings
from monitor.notify import secrets
from monitor.notify.channel import Attachment, Parcel, Receipt
from monitor.notify.channels import channels_on
from tests.alerts.samples import NOW, alert
from tests.notify.servers import SECRET, mail_server

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def send(mailbox, rater="ann", files=(), **email):
    settings = load_settings(email={**mailbox.settings, "security": "none", **email})
    [channel] = channels_on(settings)
    envelope = Envelope.sealing(Message("alert", (alert(rater),)), "email", NOW)
    return channel.attempt(Parcel(envelope, files), settings)


@pytest.fixture
def certify(tmp_path, monkeypatch):
    """A server's TLS context, from an authority that the monitor may or may not trust."""

    def context(host="127.0.0.1", *, trusted=True):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(host).configure_cert(context)
        (authority if trusted else trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        return context

    return context


def test_a_mail_has_a_text_part_an_inline_chart_and_its_attachment(mailbox):
    chart = Attachment("a.png", "image/png", b"picture", "Rates")
    report = Attachment("weekly.html", "text/html", b"<p>Report", "Report")
    assert send(mailbox, files=(chart, report)) == Receipt()
    [mail] = mailbox.mails
    [image] = [part for part in mail.walk() if part.get_content_type() == "image/png"]
    assert mail["Subject"] == "[Annotation campaign] ann (lenient)"
    assert alert().finding.summary in mail.get_body("plain").get_content()
    assert f'src="cid:{image["Content-ID"][1:-1]}"' in mail.get_body("html").get_content()
    assert [part.get_filename() for part in mail.iter_attachments()] == ["weekly.html"]


@pytest.mark.parametrize(
    "name", ["é\r\nBcc: x@example.org", "=?utf-8?q?=0ABcc:_x@example.org?=", "<script>x</script>"]
)
def test_a_name_stays_text_in_the_headers_and_the_body(mailbox, name):
    send(mailbox, name)
    [mail] = mailbox.mails
    assert "Bcc" not in mail
    assert "\n" not in mail["Subject"]
    assert "<script>" not in mail.get_body("html").get_content()


@pytest.mark.parametrize(
    ("security", "option"), [("starttls", "tls_context"), ("tls", "ssl_context")]
)
def test_tls_is_verified(certify, security, option):
    for host, trusted in [("127.0.0.1", True), ("127.0.0.1", False), ("example.org", True)]:
        with mail_server(**{option: certify(host, trusted=trusted)}) as mailbox:
            result = send(mailbox, security=security)
        if trusted and host == "127.0.0.1":
            assert len(mailbox.mails) == 1
        else:
            assert "certificate is not trusted" in result.reason
            assert not mailbox.mails


def test_it_never_falls_back_to_plain_text(mailbox):
    assert "`email.security`" in send(mailbox, security="starttls").reason
    assert not mailbox.mails


def test_a_login(certify, monkeypatch):
    with mail_server(tls_context=certify(), auth_required=True) as mailbox:
        assert secrets.SMTP_PASSWORD in send(mailbox, security="starttls", user="lead").reason
        monkeypatch.setenv(secrets.SMTP_PASSWORD, "wrong horse")
        assert "login was refused" in send(mailbox, security="starttls", user="lead").reason
        monkeypatch.setenv(secrets.SMTP_PASSWORD, SECRET)
        assert send(mailbox, security="starttls", user="lead") == Receipt()


@pytest.mark.parametrize(("answer", "fault"), [("451 Later", "temporary"), ("550 No", "channel")])
def test_a_refusal_is_classed_by_its_code(mailbox, answer, fault, monkeypatch):
    monkeypatch.setenv(secrets.SMTP_PASSWORD, SECRET)
    mailbox.refusals["lead@example.org"] = f"{answer} {SECRET}"
    setback = send(mailbox)
    assert setback.fault == fault
    assert answer[:3] in setback.reason
    assert SECRET not in setback.reason


def test_one_bad_address_does_not_send_it_again_to_the_others(mailbox):
    mailbox.refusals["gone@example.org"] = "550 No such user"
    receipt = send(mailbox, to=["lead@example.org", "gone@example.org"])
    assert receipt.remarks == ("The mail server refused gone@example.org.",)
    assert len(mailbox.mails) == 1
