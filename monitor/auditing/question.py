"""Every step of the audit, for one question."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from monitor.auditing.adjustment import Adjusted, Adjustment, summarise
from monitor.auditing.categories import Masks, find_masks
from monitor.auditing.causes import (
    Causes,
    RaterModels,
    find_causes,
    thresholds_differ,
    why_no_split,
)
from monitor.auditing.columns import TASK_TYPE, find_category, read_column
from monitor.auditing.leak import Leak, guess_baseline, learn_guess
from monitor.auditing.performance import ModelAudit, audit_model
from monitor.auditing.raters import Rater, Severity, describe_raters, list_severities
from monitor.auditing.score_file import ItemScores
from monitor.auditing.slices import Slice, measure, named_groups, whole
from monitor.auditing.votes import Votes
from monitor.config.analysis import Audit
from monitor.errors import MonitorError
from monitor.stats.reliability import alpha_basis

# A column with more values is still tested for a leak, but a row for each would help nobody.
MOST_VALUES = 2000


@dataclass(frozen=True)
class QuestionAudit:
    question: str | None
    ratings: int
    ordinal: bool
    alpha_on: str
    baseline: Leak
    leaks: tuple[Leak, ...]  # of the category and the breakdown columns
    pooled: Slice
    task_types: tuple[Slice, ...]
    groups: tuple[Slice, ...]
    raters: tuple[Rater, ...]
    severities: tuple[Severity, ...]
    thresholds_differ: bool
    why_no_split: str | None
    causes: Causes | None
    adjustment: Adjustment | None
    masks: Masks | None
    breakdowns: dict[str, tuple[Slice, ...]]
    models: tuple[ModelAudit, ...]


def audit_question(
    votes: Votes,
    settings: Audit,
    rater_models: RaterModels,
    adjusted: Adjusted | None = None,
    scores: Sequence[ItemScores] = (),
) -> QuestionAudit:
    """Reads the items' columns from the store."""
    codebook = votes.ratings.codebook
    [pooled], task_types = measure(votes, whole(votes)), measure(votes, votes.task_types)
    read = cache(partial(read_column, votes=votes, audit=settings))
    baseline, category = guess_baseline(votes, settings), find_category(votes, settings, read)
    names = dict.fromkeys(filter(None, [category, *settings.by, *settings.derived]))
    columns = {name: read(name) for name in names}
    shown = {name: each for name, each in columns.items() if len(each.names) <= MOST_VALUES}
    masks = None
    if category and category in shown:
        masks = find_masks(category, shown[category], votes, settings.min_alpha)
    elif settings.category:
        raise MonitorError(f"{category} has over {MOST_VALUES:,} values, too many for a category.")
    within = {TASK_TYPE: votes.task_types} | shown
    reason = why_no_split(votes, rater_models)
    return QuestionAudit(
        question=codebook.question,
        ratings=len(votes.ratings),
        ordinal=codebook.scale.ordinal,
        alpha_on=alpha_basis(codebook.scale),
        baseline=baseline.leak,
        leaks=tuple(learn_guess(name, column, votes).leak for name, column in columns.items()),
        pooled=pooled,
        task_types=task_types,
        groups=tuple(measure(votes, group)[0] for group in named_groups(votes)),
        raters=describe_raters(votes, rater_models),
        severities=list_severities(rater_models),
        thresholds_differ=thresholds_differ(rater_models),
        why_no_split=reason,
        causes=None if reason else find_causes(votes, rater_models, pooled, task_types),
        adjustment=summarise(votes, adjusted) if adjusted else None,
        masks=masks,
        breakdowns={name: measure(votes, each) for name, each in shown.items() if name != category},
        models=tuple(audit_model(each, votes, baseline, within, masks) for each in scores),
    )
