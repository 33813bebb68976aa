"""A page for each rater, fit to forward: it never holds a colleague's name.

So a sheet takes no sentence from a finding or a note, and text from the log is checked for names.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from monitor.alerts.lifecycle import Retirement
from monitor.campaign import Campaign
from monitor.findings import Finding, Kind, Moment
from monitor.reports.anonymity import Names
from monitor.reports.briefing import Briefing
from monitor.reports.chart import Chart
from monitor.reports.period import describe_period, rows_by_rater
from monitor.reports.question import Question
from monitor.reports.rendering import renderer
from monitor.reports.sections.revisits import Revisit, find_revisits
from monitor.reports.sections.trends import Trends
from monitor.reports.team import Rater
from monitor.reports.week import Week
from monitor.stats.intervals import Estimate

_PLAIN_NAME = re.compile(r"[a-z0-9_][a-z0-9_-]{0,39}")


@dataclass(frozen=True)
class Remark:
    """An open finding, without its words."""

    kind: Kind
    task_types: list[str]
    onset: Moment


@dataclass(frozen=True)
class Row:
    title: str
    ratings: int
    rate: Estimate
    colleagues: float


@dataclass(frozen=True)
class Part:
    """One rater on one question."""

    question: str
    measure: str
    several_task_types: bool
    rater: Rater
    remarks: list[Remark]
    rows: list[Row]
    charts: list[Chart]
    revisits: list[Revisit]


def rater_sheets(
    campaign: Campaign,
    *,
    week: Week | None = None,
    retired: Collection[Retirement] = (),
    now: datetime,
) -> Iterator[tuple[str, str]]:
    """A file name and page for each rater who has not retired. The store must still be open."""
    briefing = Briefing.of(campaign, week, retired=retired)
    parts: dict[str, list[Part]] = defaultdict(list)
    for question in briefing.questions:
        for part in _parts(question):
            parts[part.rater.name].append(part)
    render = renderer("sheet.html", campaign.settings)
    period = describe_period(campaign, briefing.week, now)
    for name, own in parts.items():
        yield sheet_file_name(name), render(name=name, parts=own, period=period, now=now)


def sheet_file_name(rater: str) -> str:
    """Safe on any file system, the same every week, and distinct even where case is ignored."""
    if _PLAIN_NAME.fullmatch(rater):
        return f"rater-{rater}.html"
    readable = re.sub(r"[^a-z0-9]+", "-", rater.lower())[:40].strip("-")
    return f"rater-{readable}.{hashlib.sha256(rater.encode()).hexdigest()[:10]}.html"


def _parts(question: Question) -> Iterator[Part]:
    ratings, team, settings = question.ratings, question.team, question.campaign.settings
    trends = Trends(question.timeline, team, settings.window)
    revisits, rows_of = find_revisits(ratings, settings.media_url), rows_by_rater(ratings)
    names = Names(question.colours)
    about: dict[str, dict[Kind, Finding]] = defaultdict(dict)
    for finding in question.open_findings:
        for name in finding.raters:
            about[name].setdefault(finding.kind, finding)
    for rater in (each for each in team.raters if each.verdict != "retired"):
        hidden = partial(names.hidden, reader=rater.name)
        yield Part(
            question=hidden(question.name or ""),
            measure=hidden(team.title),
            several_task_types=team.task_types > 1,
            rater=rater,
            remarks=[
                Remark(finding.kind, list(map(hidden, finding.task_types)), finding.onset)
                for finding in about[rater.name].values()
            ],
            rows=[
                Row(hidden(each.title), cell.ratings, cell.rate, float(each.colleagues[rater.code]))
                for each in team.comparisons
                if (cell := each.cell(rater)).rate
            ],
            charts=[
                chart.titled(hidden(chart.title))
                for chart in trends.of_rater(rater, rows_of[rater.code])
            ],
            revisits=[
                revisit
                for revisit in revisits[rater.code]
                if all(hidden(text) == text for text in revisit.texts)
            ],
        )
