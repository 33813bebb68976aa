"""Model scores, beside the sampling baseline."""

from collections.abc import Iterator, Sequence

from monitor.auditing.columns import TASK_TYPE
from monitor.auditing.performance import ModelAudit, Performance
from monitor.auditing.question import QuestionAudit
from monitor.auditing.words.forms import Conclusion, Exhibit, Row, from_to
from monitor.stats.intervals import with_interval
from monitor.wording import coefficient, counted


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    return map(_judge, found.models)


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    how = "Balanced accuracy against the majority, with thresholds fitted out of sample."
    for model in found.models:
        within = dict(model.within)
        parts = (*model.by_group, *within.pop(TASK_TYPE))
        overview = (model.overall, *(parts if len(found.task_types) > 1 else ()))
        yield _exhibit(model, "Task type", how, overview)
        own = "Balanced accuracy against each rater's own answers, lowest first."
        yield _exhibit(model, "Rater", own, model.by_rater)
        for column, results in within.items():
            yield _exhibit(model, column, how, results, is_detail=True)


def _judge(model: ModelAudit) -> Conclusion:
    result, name = model.overall, f"The model {model.model!r}"
    if not (result.best and result.baseline):
        evidence = "The scored items need majorities, both present and absent."
        return Conclusion("unknown", f"{name} cannot be judged against the majority.", evidence)
    evidence = f"Its balanced accuracy is {with_interval(result.balanced_accuracy)}"
    if tuned := result.with_category_thresholds:
        evidence += f", or {coefficient(tuned.value)} with a threshold for each category"
    evidence += f"; the baseline's is {coefficient(result.baseline.value)}."
    if spread := model.rater_spread:
        evidence += f" Against single raters it is {from_to(*map(coefficient, spread))}."
    if None not in (model.spearman_with_alpha, model.spearman_with_unanimity):
        evidence += (
            " Over categories, its Spearman correlation is "
            f"{coefficient(model.spearman_with_alpha)} with alpha and "
            f"{coefficient(model.spearman_with_unanimity)} with unanimity."
        )
    if model.unscored_items:
        evidence += f" It gave no score for {counted(model.unscored_items, 'item')}."
    if model.unmatched_rows:
        evidence += f" {counted(model.unmatched_rows, 'score')} matched no rated item."
    if result.best.low > result.baseline.high:
        return Conclusion("clear", f"{name} beats the sampling baseline.", evidence)
    clearly = "clearly " if result.best.value > result.baseline.value else ""
    return Conclusion("warning", f"{name} does not {clearly}beat the sampling baseline.", evidence)


def _exhibit(
    model: ModelAudit, by: str, how: str, results: Sequence[Performance], *, is_detail: bool = False
) -> Exhibit:
    rows = [
        Row(
            each.name,
            {
                "Items": f"{each.n:,}",
                "One threshold": with_interval(each.balanced_accuracy),
                "One per category": with_interval(each.with_category_thresholds),
                "Baseline": coefficient(each.baseline.value if each.baseline else None),
            },
            each.balanced_accuracy,
        )
        for each in results
        if each.n
    ]
    title = f"Model {model.model!r} by {by.lower()}"
    return Exhibit(title, how, by, rows, "One threshold", 0.5, is_detail)
