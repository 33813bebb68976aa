"""What the report shows beside its gravest findings: charts, and links to example items."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from monitor.calibration.timeline import concerned, scope
from monitor.findings import Finding
from monitor.reports.cases import Case
from monitor.reports.chart import Chart
from monitor.reports.media import Item, describe_items
from monitor.reports.question import Question

_MAX_FINDINGS_LINKED = 20
_SOUGHT_IN = 500  # ratings
_RATE_KINDS = ("gap", "drift", "team_shift")


def evidence_charts(cases: Sequence[Case], questions: Sequence[Question]) -> list[Chart]:
    """A chart of the gravest finding on rates, and one of pace if someone is rushing."""
    charts: dict[str, Chart] = {}
    for question, finding in _gravest_first(cases, questions):
        named = [rater for rater in question.team.flagged if rater.name in finding.raters]
        about = question.name if len(questions) > 1 else ""
        if finding.kind in _RATE_KINDS and named and "rates" not in charts:
            chart = question.trends.telling(named[0], scope(question.log, finding))
            charts["rates"] = chart.titled(about, question.team.title, chart.title)
        elif finding.kind == "rushing" and "pace" not in charts and question.pace_trend:
            charts["pace"] = question.pace_trend.titled(about, question.pace_trend.title)
    return list(charts.values())


def example_links(cases: Sequence[Case], questions: Sequence[Question]) -> dict[str, str]:
    """The addresses of the gravest findings' example items, by name."""
    return {
        item.name: item.url
        for question, finding in islice(_gravest_first(cases, questions), _MAX_FINDINGS_LINKED)
        for item in _examples(question, finding)
        if item.url
    }


def _examples(question: Question, finding: Finding) -> list[Item]:
    """A finding keeps only their names, which are sought in the work that led to it."""
    if not (media_url := question.campaign.settings.media_url) or not finding.examples:
        return []
    before = question.ratings[: finding.fired.rating]
    codes = before.item[np.isin(before.rater, concerned(before, finding.raters))][-_SOUGHT_IN:]
    items = describe_items(before.codebook.items, codes, media_url)
    return [item for item in items if item.name in finding.examples]


def _gravest_first(
    cases: Sequence[Case], questions: Sequence[Question]
) -> Iterator[tuple[Question, Finding]]:
    by_name = {question.name: question for question in questions}
    for case in cases:
        for episode in case.episodes:
            if question := by_name.get(episode.finding.question):
                yield question, episode.finding
