"""Times of the week as a person types them: a cron line, a weekly moment, working hours."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Self
from zoneinfo import ZoneInfo

_DAYS = ("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CLOCK = r"([01]?\d|2[0-3]|24(?=:00)):([0-5]\d)"
_SHORTHANDS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * sun"}


@dataclass(frozen=True)
class Cron:
    """A crontab line, read as cron reads it."""

    minutes: frozenset[int]
    hours: frozenset[int]
    days: frozenset[int]
    months: frozenset[int]
    weekdays: frozenset[int]  # Monday is 0, as in `datetime`
    either_day: bool  # with both kinds of day restricted, cron runs when either matches

    @classmethod
    def parse(cls, typed: str) -> Self:
        fields = _SHORTHANDS.get(typed, typed).lower().split()
        if len(fields) != 5:
            raise ValueError(
                f"{typed!r} is neither a span nor a cron line. "
                'Write it as 5m, or as "*/10 8-18 * * mon-fri"'
            )
        minute, hour, day, month, weekday = fields
        cron = cls(
            _field(minute, "minute", 0, 59),
            _field(hour, "hour", 0, 23),
            _field(day, "day of the month", 1, 31),
            _field(month, "month", 1, 12, _MONTHS),
            _weekdays(weekday),
            either_day=not day.startswith("*") and not weekday.startswith("*"),
        )
        longest_month = max(calendar.monthrange(2000, month)[1] for month in cron.months)
        if min(cron.days) > longest_month and not cron.either_day:
            raise ValueError(f"{typed!r} names a date that never comes")
        return cron


@dataclass(frozen=True)
class WeeklyTime:
    weekday: int
    clock: timedelta  # since midnight

    @classmethod
    def parse(cls, typed: str) -> Self:
        match = re.fullmatch(rf"([a-z]+)\s+{_CLOCK}", typed.strip().lower())
        if not match:
            raise ValueError(f"{typed!r} is not a day and a time. Write it as mon 09:00, or off")
        [weekday] = _weekdays(match[1])
        return cls(weekday, _clock(match[2], match[3]))

    def latest(self, now: datetime, zone: ZoneInfo) -> tuple[date, datetime]:
        """The Monday of the latest week in which this time has come, and when it came."""
        today = now.astimezone(zone).date()
        mondays = (today - timedelta(days=today.weekday(), weeks=back) for back in (0, 1))
        times = (
            (day, _instant(day + timedelta(self.weekday), self.clock, zone)) for day in mondays
        )
        return next((monday, came) for monday, came in times if came <= now)


@dataclass(frozen=True)
class WorkingHours:
    """A shift on certain days. One that ends before it starts runs into the next day."""

    weekdays: frozenset[int]
    start: timedelta
    end: timedelta

    @classmethod
    def parse(cls, typed: str) -> Self:
        tidy = re.sub(r"\s*([,-])\s*", r"\1", typed.strip().lower())
        match = re.fullmatch(rf"([a-z,-]+)?\s*(?:{_CLOCK}-{_CLOCK})?", tidy)
        if not match:
            raise ValueError(f"{typed!r} is not days and hours. Write it as mon-fri 09:00-17:00")
        start, end = _clock(match[2], match[3]), _clock(match[4], match[5])
        return cls(_weekdays(match[1] or "*"), start, end if end > start else end + timedelta(1))

    def between(self, first: datetime, last: datetime, zone: ZoneInfo) -> timedelta:
        """The working time from one instant to another."""
        eve = first.astimezone(zone).date() - timedelta(days=1)
        days = (eve + timedelta(days=n) for n in range((last - first).days + 3))
        overlaps = (
            min(last, _instant(day, self.end, zone)) - max(first, _instant(day, self.start, zone))
            for day in days
            if day.weekday() in self.weekdays
        )
        return sum((each for each in overlaps if each > timedelta()), timedelta())


def _instant(day: date, clock: timedelta, zone: ZoneInfo) -> datetime:
    """In UTC, since Python subtracts two times of one zone as if clocks never changed."""
    return (datetime.combine(day, time(), zone) + clock).astimezone(UTC)


def _clock(hours: str | None, minutes: str | None) -> timedelta:
    return timedelta(hours=int(hours or 0), minutes=int(minutes or 0))


def _weekdays(typed: str) -> frozenset[int]:
    # Cron counts from Sunday, which is both 0 and 7.
    return frozenset((day - 1) % 7 for day in _field(typed, "day of the week", 0, 7, _DAYS))


def _field(typed: str, what: str, low: int, high: int, names: Sequence[str] = ()) -> frozenset[int]:
    """The values of a list such as `1,10-20/2` or `fri-mon`."""

    def number(word: str) -> int:
        for value, name in enumerate(names, start=low):
            if word in (name, name[:3]):
                return value
        if word.isdecimal() and low <= int(word) <= high:
            return int(word)
        raise ValueError(f"{word!r} is not a {what}")

    values: set[int] = set()
    for part in typed.split(","):
        span, has_step, step = part.partition("/")
        if has_step and not (step.isdecimal() and int(step)):
            raise ValueError(f"{part!r} needs a whole number after the slash")
        first, is_range, last = span.replace("*", f"{low}-{high}").partition("-")
        start = number(first)
        stop = number(last) if is_range else high if has_step else start
        wrapped = [*range(start, high + 1), *range(low, stop + 1)]
        values.update((range(start, stop + 1) if start <= stop else wrapped)[:: int(step or 1)])
    return frozenset(values)
