"""Every step of the audit, for one question."""

from dataclasses import dataclass, replace

from monitor.auditing.categories import Masks, find_masks
from monitor.auditing.causes import Causes, Rater, describe_raters, find_causes, why_no_model
from monitor.auditing.columns import TASK_TYPE, find_category, read_column
from monitor.auditing.labels import Adjustment
from monitor.auditing.leak import Guess, Leak, learn_guess
from monitor.auditing.models import ModelAudit, audit_model
from monitor.auditing.score_file import ItemScores
from monitor.auditing.slices import Slice, alpha_basis, measure, measure_all, named_groups
from monitor.auditing.votes import Votes
from monitor.config.analysis import Audit
from monitor.stats.rater_model import RaterModel, TaskSeverity

# A column with more values is still tested for a leak, but a row for each would help nobody.
MOST_VALUES = 2000


@dataclass(frozen=True)
class QuestionAudit:
    question: str | None
    ratings: int
    ordinal: bool
    alpha_on: str
    baseline: Leak
    pooled: Slice
    task_types: tuple[Slice, ...]
    groups: tuple[Slice, ...]
    why_no_model: str | None
    causes: Causes | None
    rate_of: str | None  # what raters' rates count, such as present
    raters: tuple[Rater, ...]
    severities: tuple[TaskSeverity, ...]
    adjustment: Adjustment | None = None
    leaks: tuple[Leak, ...] = ()  # of the category and the breakdown columns
    masks: Masks | None = None
    breakdowns: tuple[tuple[str, tuple[Slice, ...]], ...] = ()
    models: tuple[ModelAudit, ...] = ()


def outline(votes: Votes, baseline: Guess, model: RaterModel | None) -> QuestionAudit:
    """The steps that need nothing but the ratings."""
    codebook = votes.ratings.codebook
    pooled, task_types = measure_all(votes), measure(votes, votes.task_types)
    reason = why_no_model(votes)
    severities = model.by_task_type if model else ()
    return QuestionAudit(
        question=codebook.question,
        ratings=len(votes.ratings),
        ordinal=codebook.scale.ordinal,
        alpha_on=alpha_basis(codebook.scale),
        baseline=baseline.leak,
        pooled=pooled,
        task_types=task_types,
        groups=tuple(measure(votes, group)[0] for group in named_groups(votes)),
        why_no_model=reason,
        causes=find_causes(votes, model, pooled, task_types) if model and not reason else None,
        rate_of=model.rate_of if model else None,
        raters=describe_raters(votes, model),
        severities=tuple(sorted(severities, key=lambda each: (each.rater, each.task_type))),
    )


def add_columns(
    found: QuestionAudit, votes: Votes, baseline: Guess, audit: Audit, scores: list[ItemScores]
) -> QuestionAudit:
    """The steps that read the items' columns from the store."""
    if not len(votes.items):
        return found
    category = find_category(votes, audit)
    names = dict.fromkeys(filter(None, [category, *audit.by, *audit.derived]))
    columns = {name: read_column(name, votes, audit) for name in names}
    shown = {name: each for name, each in columns.items() if len(each.names) <= MOST_VALUES}
    masks = None
    if category and category in shown:
        masks = find_masks(category, shown[category], votes, audit.min_alpha)
    within = [
        *({TASK_TYPE: votes.task_types} | shown).items(),
        *(("group", group) for group in named_groups(votes)),
    ]
    return replace(
        found,
        leaks=tuple(learn_guess(name, column, votes).leak for name, column in columns.items()),
        masks=masks,
        breakdowns=tuple(
            (name, measure(votes, column)) for name, column in shown.items() if name != category
        ),
        models=tuple(audit_model(each, votes, baseline, within, masks) for each in scores),
    )
