"""Auditing a whole campaign."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from monitor import sources
from monitor.auditing import labels
from monitor.auditing.causes import why_no_model
from monitor.auditing.columns import TASK_TYPE
from monitor.auditing.conclusions import conclude
from monitor.auditing.leak import guess_baseline, learn_guess
from monitor.auditing.question import add_columns, outline
from monitor.auditing.result import Audit
from monitor.auditing.score_file import Table, match_scores
from monitor.auditing.votes import Votes, count_votes
from monitor.campaign import Campaign
from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.ratings import Ratings
from monitor.stats.rater_model import RaterModel, fit_rater_model

if TYPE_CHECKING:
    import pandas as pd


def audit_campaign(
    campaign: Campaign, scores: Path | Table | None = None, *, with_labels: bool = True
) -> Audit:
    """Call it while the store is open; the result no longer needs it.

    `scores` is a file of model scores, or its columns as text. The table of labels has a row for
    every item, so leave it out when nobody will read it.
    """
    settings = campaign.settings.audit
    table = sources.read_table(scores) if isinstance(scores, Path) else scores
    if table is not None and all(each.present is None for each in campaign.questions):
        raise MonitorError("Scores are judged on present or not. Name those labels with --present.")
    questions, label_tables = [], []
    for ratings in campaign.questions:
        votes = count_votes(ratings)
        model = fit_rater_model(ratings)
        baseline = guess_baseline(votes, settings)
        matched = match_scores(table, votes) if table is not None and votes.has_present else []
        found = add_columns(outline(votes, baseline, model), votes, baseline, settings, matched)
        adjusted = _adjust(votes, model)
        if model and adjusted:
            found = replace(found, adjustment=labels.summarise(votes, model, adjusted))
        questions.append(found)
        if with_labels:
            label_tables.append((found.question, labels.tabulate(votes, adjusted)))
    return Audit(campaign.ledger, campaign.inferred, tuple(questions), tuple(label_tables))


def label_table(campaign: Campaign) -> "pd.DataFrame":
    """`Audit.labels`, without the rest of the audit."""
    tables = []
    for ratings in campaign.questions:
        votes = count_votes(ratings)
        adjusted = _adjust(votes, fit_rater_model(ratings))
        tables.append((ratings.codebook.question, labels.tabulate(votes, adjusted)))
    return labels.join(tables)


def headlines(ratings: Ratings, settings: Settings, model: RaterModel | None) -> tuple[str, ...]:
    """The main conclusions, for a report that has already called `fit_rater_model`."""
    votes = count_votes(ratings)
    try:
        baseline = guess_baseline(votes, settings.audit)
    except MonitorError:
        # Early on, a declared task type may not have been rated yet. The report must still go out.
        baseline = learn_guess(TASK_TYPE, votes.task_types, votes)
    found = conclude(outline(votes, baseline, model))
    return tuple(f"{each.claim} {each.evidence}" for each in found if each.tone != "unknown")


def _adjust(votes: Votes, model: RaterModel | None) -> labels.Adjusted | None:
    return labels.adjust(votes, model) if model and not why_no_model(votes) else None
