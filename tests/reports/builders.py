"""Small campaigns for pages, and a way to read a page as its reader would."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pandas as pd

from monitor.campaign import Overview, Tally
from monitor.findings import Finding, Moment, Size
from monitor.reports import Week
from monitor.reports.briefing import Briefing
from monitor.stats.rates import count_answers

WEEK = Week.parse("2026-W15", ZoneInfo("UTC"))
MONDAY = WEEK.start
NOW = datetime(2026, 6, 1, tzinfo=UTC)


def answers(rater, labels, *, start=MONDAY, first_item=0, every=10, **columns):
    """One rater's answers on consecutive items. In a string, 1 is present and 0 is absent."""
    if isinstance(labels, str):
        labels = ["present" if digit == "1" else "absent" for digit in labels]
    numbers = range(len(labels))
    return pd.DataFrame(
        {
            "rater": rater,
            "item": [f"clip{first_item + number}" for number in numbers],
            "label": labels,
            "created_at": [start + timedelta(seconds=every * number) for number in numbers],
            **columns,
        }
    )


def finding(*raters, kind="gap", severity="critical", fired=MONDAY, **fields):
    who = " and ".join(raters) or "The team"
    usual = Finding(
        rule=f"{kind}-rule",
        kind=kind,
        severity=severity,
        question=None,
        subject=who,
        raters=raters,
        task_types=(),
        diagnosis="lenient" if kind == "gap" else kind,
        summary=f"{who} shows a {kind}.",
        next_step=f"Talk to {who}.",
        size=Size(0.22, 0.1, 0.34, "difference in rate"),
        onset=Moment(1, fired),
        fired=Moment(2, fired),
        ended=None,
    )
    return replace(usual, **fields)


def ruled(campaign, *findings, unjudged=()):
    """The campaign as if the rules had found just this, and had cleared everyone else."""
    flagged = {name for each in findings if not each.ended for name in each.raters}

    def judge(verdict):
        if verdict.rater in flagged:
            return replace(verdict, verdict="breach", reason="lenient")
        if verdict.rater in unjudged:
            return replace(verdict, verdict="not enough evidence", reason="too few ratings")
        return replace(verdict, verdict="clear", reason="no rule is breached")

    return replace(campaign, findings=findings, verdicts=tuple(map(judge, campaign.verdicts)))


def question_of(campaign, week=None, notes=()):
    return Briefing.of(campaign, week, (), notes).questions[0]


def overview_of(campaign):
    tallies = tuple(Tally(each.codebook, count_answers(each)) for each in campaign.questions)
    return Overview(
        campaign.settings,
        tallies,
        campaign.ledger,
        campaign.rejections,
        MONDAY,
        campaign.findings,
        campaign.verdicts,
    )


def text_of(page, section=None):
    """The words of a page, or of its section with that id or class."""
    start = f'<section [^>]*"{section}[ "]' if section else "<main"
    [part] = re.findall(f"{start}.*?</{'section' if section else 'main'}>", page, re.DOTALL)[:1]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", part)).split())
