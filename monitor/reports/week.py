"""Calendar weeks in the campaign's time zone."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

from monitor.errors import MonitorError

_ISO_WEEK = re.compile(r"([12]\d{3})-?W(\d{1,2})", re.IGNORECASE)


@dataclass(frozen=True)
class Week:
    """An ISO week: from Monday's first instant up to, but not including, the next Monday's."""

    monday: date
    zone: ZoneInfo

    @classmethod
    def parse(cls, typed: str, zone: ZoneInfo) -> Self:
        match = _ISO_WEEK.fullmatch(typed.strip())
        if not match:
            raise MonitorError(f"{typed!r} is not a week. Write it as 2026-W15.")
        year, number = map(int, match.groups())
        last = date(year, 12, 28).isocalendar().week
        if not 1 <= number <= last:
            raise MonitorError(f"There is no week {typed}. {year} runs from W01 to W{last}.")
        return cls(date.fromisocalendar(year, number, 1), zone)

    @classmethod
    def of(cls, moment: datetime, zone: ZoneInfo) -> Self:
        day = moment.astimezone(zone).date()
        return cls(day - timedelta(days=day.weekday()), zone)

    @property
    def start(self) -> datetime:
        return datetime.combine(self.monday, time(), self.zone)

    @property
    def end(self) -> datetime:
        return datetime.combine(self.monday + timedelta(weeks=1), time(), self.zone)

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(days=6)

    @property
    def previous(self) -> Self:
        return replace(self, monday=self.monday - timedelta(weeks=1))

    def __contains__(self, moment: datetime) -> bool:
        return self.start <= moment < self.end

    def __str__(self) -> str:
        year, number, _ = self.monday.isocalendar()
        return f"{year}-W{number:02}"
