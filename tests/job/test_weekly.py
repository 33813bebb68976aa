from datetime import UTC, datetime


def test_the_report_is_written_and_sent_once_a_week_in_the_campaigns_zone(campaign, slack, webhook):
    campaign.configure(weekly_report="mon 09:00", timezone="Asia/Tokyo", webhook={"weekly": False})
    campaign.run()
    campaign.now = datetime(2026, 4, 12, 23, 59, tzinfo=UTC)
    campaign.run()
    assert slack.titles == []
    assert "weekly-2026-W15.html" in campaign.run(minutes=1).summary
    for hours in (1, -30, 30, 160):  # the clock is even put back
        campaign.run(hours=hours)
    assert (slack.titles, webhook.titles) == (["Calibration report, 2026-W15"], [])
    assert "20 ratings" in str(slack.posts[0])
    assert "2026-W15" in campaign.page("weekly-2026-W15.html")


def test_a_missed_report_is_sent_late_once_with_the_page_attached(campaign, bot, mailbox):
    email = mailbox.settings | {"security": "none"}
    campaign.configure(weekly_report="mon 09:00", slack={"channel": "#alerts"}, email=email)
    campaign.run()
    campaign.run(days=10)
    campaign.run()
    page = campaign.page("weekly-2026-W15.html").encode()
    assert bot.titles == ["Calibration report, 2026-W15"]
    assert bot.bodies("upload") == [page]
    [mail] = mailbox.mails
    assert [part.get_payload(decode=True) for part in mail.iter_attachments()] == [page]


def test_a_monitor_started_just_before_the_time_reports_even_an_empty_week(campaign, webhook):
    campaign.configure(weekly_report="tue 09:01")
    campaign.run()
    assert campaign.run(minutes=5).is_good
    assert webhook.titles == ["Calibration report, 2026-W14"]
