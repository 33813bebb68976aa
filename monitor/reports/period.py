"""The ratings that a report is about, and the ones that it compares them with."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from monitor.calibration.timeline import time_row
from monitor.campaign import Campaign
from monitor.ratings import Ints, Ratings
from monitor.reports.phrases import days
from monitor.reports.week import Week
from monitor.stats.codes import later_in_group, stable_order


@dataclass(frozen=True)
class Period:
    """A week and the week before; or the whole log, and the halves of each rater's work."""

    current: Ratings
    earlier: Ratings
    later: Ratings


def split(ratings: Ratings, week: Week | None) -> Period:
    if week:
        current = ratings[rows_in(ratings, week)]
        return Period(current, ratings[rows_in(ratings, week.previous)], current)
    is_late = 2 * later_in_group(ratings.rater) < np.bincount(ratings.rater)[ratings.rater]
    return Period(ratings, ratings[~is_late], ratings[is_late])


def rows_in(ratings: Ratings, week: Week) -> slice:
    return slice(rows_before(ratings, week.start), rows_before(ratings, week.end))


def rows_before(ratings: Ratings, moment: datetime) -> int:
    """Ratings with no time come first, and so are before any moment."""
    row = time_row(ratings, moment)
    return len(ratings) if row is None else row


def rows_by_rater(ratings: Ratings) -> list[Ints]:
    """By rater code, each in time order."""
    sizes = np.bincount(ratings.rater, minlength=len(ratings.codebook.raters))
    return np.split(stable_order(ratings.rater), sizes.cumsum()[:-1])


def count_untimed(ratings: Ratings) -> int:
    return len(ratings) if ratings.time is None else int(np.isnat(ratings.time).sum())


def time_span(questions: Iterable[Ratings], zone: ZoneInfo) -> tuple[datetime, datetime] | None:
    """The times of the first and the latest rating."""
    timed = [part for each in questions if len(part := each[count_untimed(each) :])]
    times = [time for part in timed for row in (0, -1) if (time := part.time_of(row))]
    return (min(times).astimezone(zone), max(times).astimezone(zone)) if times else None


def latest_week(campaign: Campaign) -> Week | None:
    """The week of the latest rating, or None for a log with no times."""
    span = time_span(campaign.questions, campaign.settings.zone)
    return Week.of(span[1], campaign.settings.zone) if span else None


def has_weeks(campaign: Campaign) -> bool:
    """Without times, a weekly report can only be on the whole log."""
    return not campaign.ledger.ratings or latest_week(campaign) is not None


def describe_period(campaign: Campaign, week: Week | None, now: datetime) -> str:
    if week:
        return f"Week {week}{' so far' if now in week else ''} · {days(week.monday, week.sunday)}"
    span = time_span(campaign.questions, campaign.settings.zone)
    return f"The whole log · {days(span[0].date(), span[1].date())}" if span else "The whole log"
