"""Dates, spans and differences as pages word them."""

from datetime import date, datetime
from math import isnan
from zoneinfo import ZoneInfo


def day(when: date) -> str:
    """'7 Apr'."""
    return f"{when.day} {when:%b}"


def days(first: date, last: date) -> str:
    """'6 Apr to 12 Apr 2026'."""
    if first == last:
        return f"{day(last)} {last.year}"
    year = "" if first.year == last.year else f" {first.year}"
    return f"{day(first)}{year} to {day(last)} {last.year}"


def instant(when: datetime, zone: ZoneInfo) -> str:
    """'7 Apr 2026, 14:05'."""
    local = when.astimezone(zone)
    return f"{day(local)} {local:%Y, %H:%M}"


def number(value: float, digits: int = 0) -> str:
    return "-" if isnan(value) else f"{value:,.{digits}f}"


def points(difference: float | None) -> str:
    """A difference of two shares: 0.123 reads '+12'."""
    if difference is None or isnan(difference):
        return "-"
    return f"{whole:+}" if (whole := round(difference * 100)) else "0"


def seconds(span: float | None) -> str:
    """'0.4 s', '12 s', '4 min', '1.5 h'."""
    if span is None or isnan(span):
        return "-"
    if span >= 3600:
        return f"{span / 3600:,.1f} h"
    if span >= 120:
        return f"{span / 60:.0f} min"
    return f"{span:.{0 if span >= 10 else 1}f} s"
