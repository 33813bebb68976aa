import json

import pytest

from monitor.alerts.messages import Message
from monitor.config import load_settings
from monitor.notify.blocks import payload
from monitor.notify.text import compose
from tests.alerts.samples import alert, resolved

SETTINGS = load_settings(timezone="Europe/Berlin", pages_url="https://example.org/pages/")


def texts(blocks):
    return [text for block in blocks for text in block.get("elements") or [block["text"]]]


def test_a_message_says_who_how_far_since_when_and_what_to_do():
    assert str(compose(Message("alert", (alert(),)), SETTINGS)).splitlines() == [
        "ann (lenient)",
        "",
        "ann says present on 81 of 151, and the others on 96 of 306.",
        "Next: Go through the examples together.",
        "Since about 7 Apr 2026, 11:00 · difference in present rate 0.22 (0.10 to 0.34) "
        "· for example clip_1, clip_2 · rater-gap ann/rater-gap",
        "",
        "Annotation campaign · To stop reminders: monitor ack ann/rater-gap",
        "",
        "https://example.org/pages/alerts.html",
    ]


@pytest.mark.parametrize(
    ("message", "title", "tone"),
    [
        (
            Message("alert", (alert(), alert(raters=("ann", "bo"), diagnosis="copying"))),
            "ann (lenient); ann and bo (copying)",
            "critical",
        ),
        (Message("reminder", (alert(),)), "Still open: ann (lenient)", "critical"),
        (Message("closure", (resolved(alert()),)), "Resolved: ann (lenient)", "good"),
        (Message("digest", (resolved(alert()),)), "1 alert came and went: ann", "good"),
        (
            Message("digest", (resolved(alert()), alert("bo", severity="warning"))),
            "1 open alert: bo",
            "warning",
        ),
    ],
)
def test_titles(message, title, tone):
    text = compose(message, SETTINGS)
    assert (text.title, text.tone) == (title, tone)


def test_a_reminder_dates_its_figures():
    [entry] = compose(Message("reminder", (alert(),)), SETTINGS).entries
    assert "figures as of 7 Apr 2026, 11:01" in entry.details


def test_text_from_a_log_cannot_ping_link_or_format_in_slack():
    name = "<!channel> <https://example.com|x> *b* :x: @here &amp;"
    post = payload(compose(Message("alert", (alert(name, examples=(name,)),)), SETTINGS))
    *ours, link = texts(post["blocks"])
    assert all(text["type"] == "plain_text" and not text["emoji"] for text in ours)
    assert "<" not in json.dumps([ours, post["text"]])
    assert link["text"] == "<https://example.org/pages/alerts.html|Open the page>"
    assert post["mrkdwn"] is False


@pytest.mark.parametrize("purpose", ["alert", "digest"])
@pytest.mark.parametrize("name", ["rater", "&" * 4000, "語\n" * 2000], ids=["plain", "&", "語"])
def test_300_raters_stay_within_slacks_limits(name, purpose):
    alerts = [alert(f"{n}{name}", next_step=f"{n}{name}", examples=(name,)) for n in range(300)]
    text = compose(Message(purpose, tuple(alerts), related=tuple(alerts)), SETTINGS)
    blocks = payload(text)["blocks"]
    lengths = [len(each["text"]) for each in texts(blocks)]
    assert text.lines[0].startswith("And 292 more")
    assert len(blocks) <= 50
    assert lengths[0] <= 150
    assert min(lengths) >= 1
    assert max(lengths) <= 3000
    assert sum(lengths) < 13_000
