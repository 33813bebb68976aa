from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from monitor.config import load_settings
from monitor.config.times import WeeklyTime, WorkingHours
from monitor.errors import MonitorError
from monitor.schedule import trigger

BERLIN = ZoneInfo("Europe/Berlin")


def berlin(text):
    return datetime.fromisoformat(text).replace(tzinfo=BERLIN).astimezone(UTC)


@pytest.mark.parametrize(
    ("line", "days"),
    [
        ("0 9 * * 1-5", [6, 7, 8, 9, 10, 13]),  # 6 April 2026 is a Monday
        ("0 9 * * 0", [5, 12]),
        ("0 9 * * 7", [5, 12]),
        ("0 9 * * sun-tue", [5, 6, 7, 12]),
        ("0 9 * * Fri-Mon", [5, 6, 10, 11]),
        ("0 9 * * mon-fri/2", [6, 8, 10, 13]),
        ("0 9 8 * monday", [6, 8, 13]),
        ("0 9 */10 apr *", [11, 21]),
    ],
)
def test_a_cron_line_means_what_it_does_to_cron(line, days):
    fires = trigger(load_settings(schedule=line, timezone="Europe/Berlin"))
    now = berlin("2026-04-05 00:00")
    for day in days:
        now = fires.get_next_fire_time(None, now + timedelta(seconds=1))
        assert now == berlin(f"2026-04-{day:02} 09:00")


@pytest.mark.parametrize(
    ("key", "typed", "complaint"),
    [
        ("schedule", "0 9 30 2 *", "never comes"),
        ("schedule", "61 * * * *", "not a minute"),
        ("schedule", "*/0 * * * *", "after the slash"),
        ("schedule", "* * *", "neither a span nor a cron line"),
        ("schedule", "0s", "not a span"),
        ("weekly_report", "someday 09:00", "not a day of the week"),
        ("weekly_report", "mon 25:00", "mon 09:00"),
        ("working_hours", "9 to 5", "mon-fri 09:00-17:00"),
        ("pages_url", "javascript:alert(1)", "https://"),
        ("email", {"to": "lead@example.org"}, "host"),
        ("email", {"to": "lead", "host": "localhost"}, "not an e-mail address"),
        ("email", {"user": "lead", "security": "none"}, "never sent unencrypted"),
    ],
)
def test_a_mistake_is_explained(key, typed, complaint):
    with pytest.raises(MonitorError, match=complaint):
        load_settings(**{key: typed})


@pytest.mark.parametrize(
    ("typed", "first", "last", "hours"),
    [
        ("mon-fri 09:00-17:00", "2026-04-10 16:00", "2026-04-13 10:30", 2.5),
        ("Mon, Wed 9:00 - 17:00", "2026-04-06 00:00", "2026-04-13 00:00", 16),
        ("fri 22:00-06:00", "2026-04-11 01:00", "2026-04-12 00:00", 5),
        ("sat-sun", "2026-04-10 12:00", "2026-04-13 12:00", 48),
        ("", "2026-03-29 00:00", "2026-03-30 00:00", 23),  # the clocks go forward
        ("", "2026-04-02 00:00", "2026-04-01 00:00", 0),
    ],
)
def test_working_time(typed, first, last, hours):
    worked = WorkingHours.parse(typed).between(berlin(first), berlin(last), BERLIN)
    assert worked == timedelta(hours=hours)


@pytest.mark.parametrize("sunday", [date(2026, 3, 29), date(2026, 10, 25)])
def test_a_weekly_time_in_a_clock_change_comes_exactly_once(sunday):
    weekly, eve = WeeklyTime.parse("sun 02:30"), berlin(f"{sunday} 00:00")
    weeks = [weekly.latest(eve + timedelta(minutes=n), BERLIN)[0] for n in range(0, 600, 5)]
    assert weeks == sorted(weeks)
    assert {(sunday - monday).days for monday in weeks} == {13, 6}
