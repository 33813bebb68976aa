import subprocess
import sys
from datetime import timedelta

import pytest

from monitor.alerts import Alert
from monitor.reports import alert_chart, alert_page, report_page, status_page
from tests.reports.builders import MONDAY, NOW, answers, finding, overview_of, ruled, text_of


@pytest.fixture
def campaign(read):
    return ruled(read(answers("ann", "0001" * 10), answers("bob", "0111" * 10)), finding("bob"))


def test_the_alert_page_says_who_what_since_when_and_what_to_do(campaign):
    alerts = [
        Alert("bcdfg", finding("bob", next_step="Run `monitor note`."), MONDAY),
        Alert("hjkmn", finding("ann", "bob", kind="agreement"), MONDAY, acknowledged=NOW),
        Alert("pqrst", finding("ann"), MONDAY, closed=NOW, closure="recovered"),
    ]
    page = alert_page(campaign.settings, alerts, now=NOW)
    assert text_of(page, "verdict").startswith("2 open alerts")
    for words in ("bob shows a gap.", "6 Apr 2026", "monitor ack bcdfg", "hjkmn acknowledged"):
        assert words in text_of(page)
    assert "Difference in rate: 0.22 (0.10 to 0.34)" in text_of(page)
    assert "<code>monitor note</code>" in page
    assert "pqrst resolved" in text_of(page, "closed")


def test_a_silenced_alert_is_still_shown_as_open(campaign):
    alert = Alert("bcdfg", finding("bob"), MONDAY, silenced_until=NOW + timedelta(days=1))
    words = text_of(alert_page(campaign.settings, [alert], now=NOW))
    assert words.startswith("1 open alert")
    assert "Silenced until 2 Jun 2026" in words


def test_no_alerts_is_not_a_clean_bill_of_health(campaign):
    assert "verdict clear" not in alert_page(campaign.settings, [], now=NOW)


def test_the_status_page_shows_raters_as_the_report_does(campaign):
    alerts = [Alert("bcdfg", finding("bob"), MONDAY)]
    page = status_page(overview_of(campaign), alerts, problems=["Slack is down."], now=NOW)
    assert "Slack is down. 1 of 2 raters needs attention" in text_of(page)
    assert text_of(page, "raters-1") == text_of(report_page(campaign, now=NOW), "raters")


def test_the_live_pages_import_no_heavy_library():
    script = (
        "import sys, datetime; from monitor import config, reports;"
        "reports.alert_page(config.load_settings(), [], now=datetime.datetime.now(datetime.UTC));"
        "print(*sorted({'matplotlib', 'scipy', 'pandas'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_only_a_gap_has_a_picture_and_any_name_can_be_drawn(read):
    name = r"$\frac{ 中文 $"
    overview = overview_of(read(answers("ann", "0001"), answers(name, "0111")))
    assert alert_chart(finding(name), overview).startswith(b"\x89PNG")
    assert alert_chart(finding(name, kind="rushing"), overview) is None
