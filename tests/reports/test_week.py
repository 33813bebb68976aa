from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.errors import MonitorError
from monitor.reports import Week

BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize("typed", ["2026-W15", "2026w15", " 2026-w15 "])
def test_a_week_is_read_as_people_type_it(typed):
    assert Week.parse(typed, BERLIN).monday == date(2026, 4, 6)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("15", "Write it as"), ("2025-W53", "W01 to W52"), ("2026-W00", "W01 to W53")],
)
def test_a_week_that_does_not_exist_is_refused(typed, message):
    with pytest.raises(MonitorError, match=message):
        Week.parse(typed, BERLIN)


def test_a_week_begins_at_local_midnight():
    assert str(Week.of(datetime(2026, 4, 5, 21, 59, tzinfo=UTC), BERLIN)) == "2026-W14"
    assert str(Week.of(datetime(2026, 4, 5, 22, 0, tzinfo=UTC), BERLIN)) == "2026-W15"


def test_the_week_in_which_clocks_go_forward_is_an_hour_short():
    week = Week.parse("2026-W13", BERLIN)
    assert week.end.astimezone(UTC) - week.start.astimezone(UTC) == timedelta(hours=167)


@given(
    st.integers(0, 2**31).map(lambda seconds: datetime.fromtimestamp(seconds, UTC)),
    st.sampled_from(["UTC", "America/Santiago", "Pacific/Apia", "Asia/Kolkata"]).map(ZoneInfo),
)
def test_every_moment_is_in_one_week(moment, zone):
    week = Week.of(moment, zone)
    assert moment in week
    assert moment not in week.previous
    assert week.previous.end == week.start
    assert Week.parse(str(week), zone) == week
