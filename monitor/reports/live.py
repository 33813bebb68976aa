"""The two pages that the scheduled job rewrites. They are made from counts, so they are cheap."""

from collections.abc import Collection, Sequence
from datetime import datetime

from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement
from monitor.campaign import Overview
from monitor.config import Settings
from monitor.reports.cases import Episode, group_cases
from monitor.reports.data_problems import group_rejections
from monitor.reports.palette import rater_colours
from monitor.reports.rendering import render
from monitor.reports.standing import settle
from monitor.reports.team import MAX_QUESTIONS_IN_FULL, line_up
from monitor.reports.verdict import conclude

CLOSED_ALERTS_SHOWN = 50


def alert_page(settings: Settings, alerts: Sequence[Alert], *, now: datetime) -> str:
    """Every open alert, and the latest closed ones."""
    closed = sorted(
        (each for each in alerts if not each.is_open), key=lambda each: each.closed or now
    )
    return render(
        "alerts.html",
        settings,
        cases=group_cases(_open_episodes(alerts)),
        closed=[Episode(each.finding, each) for each in closed[::-1][:CLOSED_ALERTS_SHOWN]],
        closed_in_all=len(closed),
        now=now,
    )


def status_page(
    overview: Overview,
    alerts: Sequence[Alert],
    *,
    problems: Sequence[str] = (),
    retired: Collection[Retirement] = (),
    now: datetime,
) -> str:
    """Where the campaign stands. `problems` are sentences on what is wrong with the job itself."""
    colours = rater_colours(overview.verdicts, (tally.codebook for tally in overview.tallies))
    rated = [tally for tally in overview.tallies if tally.counts.any()]
    episodes = _open_episodes(alerts)
    standings = settle(overview.verdicts, episodes, retired)
    shown = rated[:MAX_QUESTIONS_IN_FULL]
    return render(
        "status.html",
        overview.settings,
        overview=overview,
        conclusion=conclude(episodes, standings),
        teams=[line_up(tally, standings, colours, questions=len(shown)) for tally in shown],
        more_questions=len(rated) - len(shown),
        rejections=group_rejections(overview.rejections),
        problems=problems,
        now=now,
    )


def _open_episodes(alerts: Sequence[Alert]) -> list[Episode]:
    return [Episode(alert.finding, alert) for alert in alerts if alert.is_open]
