"""Auditing a whole campaign. Call these while the store is open; an Audit does not need it."""

from dataclasses import replace
from pathlib import Path

from monitor import sources
from monitor.auditing.adjustment import adjust
from monitor.auditing.causes import RaterModels
from monitor.auditing.label_rows import Labels, tabulate
from monitor.auditing.question import audit_question
from monitor.auditing.result import Audit
from monitor.auditing.score_columns import Table
from monitor.auditing.score_file import match_scores
from monitor.auditing.votes import count_votes
from monitor.auditing.words import Conclusion, conclude
from monitor.campaign import Campaign
from monitor.config import Settings
from monitor.config.analysis import Audit as AuditSettings
from monitor.errors import MonitorError
from monitor.ratings import Ratings
from monitor.stats.rater_model import RaterModel, fit_by_label, fit_rater_model
from monitor.store.items import ItemTable


def audit_campaign(campaign: Campaign, scores: Path | Table | None = None) -> Audit:
    """With its table of labels. `scores` is a file of model scores, or its columns as text."""
    audit, labels = audit_and_label(campaign, scores)
    table = tabulate(labels)
    return replace(audit, label_rows=table.spelt_out() if isinstance(table, ItemTable) else table)


def audit_and_label(campaign: Campaign, scores: Path | Table | None) -> tuple[Audit, list[Labels]]:
    """The labels come apart, since their table has a row for every item and is seldom read."""
    table = sources.read_table(scores) if isinstance(scores, Path) else scores
    rated = [each for each in campaign.questions if len(each)]
    if table is not None and rated and all(each.present is None for each in rated):
        raise MonitorError("Scores are judged on present or not. Name those labels with --present.")
    questions, labels = [], []
    for ratings in rated:
        votes = count_votes(ratings)
        matched = match_scores(table, votes) if table is not None and votes.has_present else []
        rater_models = _rater_models(ratings, fit_rater_model(ratings))
        adjusted = adjust(votes, rater_models)
        found = audit_question(votes, campaign.settings.audit, rater_models, adjusted, matched)
        questions.append(found)
        labels.append(Labels(votes, adjusted))
    if table is not None and rated and not any(each.models for each in questions):
        raise MonitorError("The scores' `question` column names no question with a present label.")
    return Audit(campaign.ledger, campaign.inferred, tuple(questions)), labels


def label_campaign(campaign: Campaign) -> list[Labels]:
    """Without the rest of the audit."""
    labels = []
    for ratings in filter(len, campaign.questions):
        votes = count_votes(ratings)
        rater_models = _rater_models(ratings, fit_rater_model(ratings))
        labels.append(Labels(votes, adjust(votes, rater_models)))
    return labels


def headlines(ratings: Ratings, settings: Settings, model: RaterModel | None) -> list[Conclusion]:
    """The main conclusions, for a report that has already called `fit_rater_model`."""
    votes, rater_models, problems = count_votes(ratings), _rater_models(ratings, model), []
    try:
        found = audit_question(votes, settings.audit, rater_models)
    except MonitorError as error:
        # Early on, a declared task type may not have been rated yet. The report must still go out.
        problems.append(Conclusion("warning", "The audit's settings were left out.", str(error)))
        bare = AuditSettings(min_alpha=settings.audit.min_alpha, derived={})
        found = audit_question(votes, bare, rater_models)
    return [each for each in conclude(found) if each.tone != "unknown"] + problems


def _rater_models(ratings: Ratings, model: RaterModel | None) -> RaterModels:
    """The one model, or where unordered labels have none, one for each label."""
    return {model.rate_of: model} if model else fit_by_label(ratings)
