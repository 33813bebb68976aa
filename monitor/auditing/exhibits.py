"""An audit's tables in words and rounded figures, which the terminal and the page both show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from monitor.auditing.categories import Category, Masks
from monitor.auditing.conclusions import with_interval
from monitor.auditing.models import ModelAudit, Result
from monitor.auditing.question import QuestionAudit
from monitor.auditing.slices import Slice
from monitor.stats.intervals import Estimate
from monitor.wording import coefficient, percent

_MASK = {True: "mask", False: "keep", None: "-"}


@dataclass(frozen=True)
class Row:
    cells: dict[str, str]  # by heading; the first names the row, and "-" is undefined
    plotted: Estimate | None = None


@dataclass(frozen=True)
class Exhibit:
    title: str
    how_to_read: str
    rows: Sequence[Row]
    plots: str = ""  # the heading of the figure that a page draws
    mark: float = 0.0  # the value to compare it with
    is_detail: bool = False  # the terminal leaves it out

    @property
    def headings(self) -> list[str]:
        """Those with a figure in some row."""
        name, *others = self.rows[0].cells
        return [name, *(h for h in others if any(row.cells[h] != "-" for row in self.rows))]

    @property
    def span(self) -> tuple[float, float]:
        """The ends of a scale that holds the mark and every interval."""
        drawn = [row.plotted for row in self.rows if row.plotted]
        low = min([self.mark, *(each.low for each in drawn)])
        high = max([self.mark, *(each.high for each in drawn)])
        return low - 0.05, high + 0.05

    def ends(self, most: int) -> Self:
        """The first and last rows, which in a sorted table are the ones that stand out."""
        if len(self.rows) <= most:
            return self
        return replace(self, rows=[*self.rows[: most // 2], *self.rows[-(most // 2) :]])


def exhibits(found: QuestionAudit) -> list[Exhibit]:
    if not found.ratings:
        return []
    every = [
        _leaks(found),
        _agreement(found),
        _causes(found),
        _raters(found),
        _severities(found),
        *([_categories(found.masks, found)] if found.masks else []),
        *(_breakdown(column, slices, found) for column, slices in found.breakdowns),
        *(exhibit for model in found.models for exhibit in _model(model)),
    ]
    return [each for each in every if each.rows]


def _leaks(found: QuestionAudit) -> Exhibit:
    leaks = [each for each in (found.baseline, *found.leaks) if each.n and each.values > 1]
    rows = [
        Row(
            {
                "Column": each.column + " (declared)" * (each.mapping == "declared"),
                "Items": f"{each.n:,}",
                "Balanced accuracy": with_interval(each.balanced_accuracy),
                "TPR": coefficient(each.tpr),
                "TNR": coefficient(each.tnr),
                "Accuracy": coefficient(each.accuracy),
            },
            each.balanced_accuracy,
        )
        for each in leaks
    ]
    how = (
        "How well one column predicts the majority label, on items with two or more ratings. Ties "
        "are left out. Unless it is declared, the mapping is learnt out of sample."
    )
    return Exhibit("Sampling leak", how, rows, "Balanced accuracy", found.baseline.chance or 0.5)


def _agreement(found: QuestionAudit) -> Exhibit:
    parts = (*found.groups, *found.task_types) if len(found.task_types) > 1 else ()
    rows = [_slice("Task type", each, found) for each in (found.pooled, *parts)]
    how = f"Krippendorff's alpha on {found.alpha_on}: 0 is chance, and 1 is perfect."
    return Exhibit("Agreement", how, rows, "Alpha")


def _causes(found: QuestionAudit) -> Exhibit:
    causes = found.causes
    parts = causes.by_task_type if causes and len(causes.by_task_type) > 1 else ()
    rows = [
        Row(
            {
                "Task type": each.name,
                "From thresholds alone": percent(each.threshold_share),
                "Alpha": coefficient(each.alpha),
                "With thresholds aligned": coefficient(each.aligned_alpha),
            }
        )
        for each in ((causes.overall, *parts) if causes and parts else ())
    ]
    how = (
        "The share of the disagreement that raters with these thresholds and no noise would keep, "
        "and the alpha of raters with this noise and the same thresholds."
    )
    return Exhibit("Threshold or noise", how, rows, is_detail=True)


def _raters(found: QuestionAudit) -> Exhibit:
    rows = [
        Row(
            {
                "Rater": each.rater,
                "Ratings": f"{each.ratings:,}",
                "Severity": with_interval(each.severity),
                "Consistency": with_interval(each.consistency),
                "With the majority": percent(_value(each.with_majority)),
            },
            each.severity,
        )
        for each in found.raters
    ]
    how = (
        f"Above 0, a rater says {found.rate_of} less readily than the panel, in standard "
        "deviations. Consistency is 1 with no noise and 0 for guessing. "
    ) * bool(found.rate_of)
    how += "The majority is of three or more ratings, the rater's own among them."
    return Exhibit("Raters", how, rows, "Severity")


def _severities(found: QuestionAudit) -> Exhibit:
    compared = [each for each in found.severities if each.severity and len(found.task_types) > 1]
    compared.sort(key=lambda each: -each.severity.value if each.severity else 0)
    rows = [
        Row(
            {
                "Rater and task type": f"{each.rater}, {each.task_type}",
                "Ratings": f"{each.ratings:,}",
                "Severity": with_interval(each.severity),
                "Rate": percent(each.rate),
                "Panel's rate": percent(each.panel_rate),
            },
            each.severity,
        )
        for each in compared
    ]
    how = f"A rate is how often the model expects {found.rate_of} on typical items of the type."
    return Exhibit("Severity by task type", how, rows, "Severity", is_detail=True)


def _categories(masks: Masks, found: QuestionAudit) -> Exhibit:
    def row(each: Category) -> Row:
        verdicts = {"By alpha": _MASK[each.masked], "By unanimity": _MASK[each.masked_by_unanimity]}
        return Row(_slice(masks.column, each, found).cells | verdicts | brief, each.alpha)

    brief = {"Both ends": "-"}
    how = (
        f"Lowest alpha first. One mask drops those under an alpha of {coefficient(masks.min_alpha)}"
        f", and the other those under {percent(masks.min_unanimity)} unanimous, which is the same "
        "bar at the whole log's prevalence."
    )
    if (rho := masks.spearman_unanimity_prevalence) is not None:
        how += f" Unanimity's Spearman correlation with prevalence is {coefficient(rho)}."
    rows = [row(each) for each in masks.categories if masks.min_unanimity is not None]
    return Exhibit("Categories", how, rows, "Alpha", masks.min_alpha)


def _breakdown(column: str, slices: Sequence[Slice], found: QuestionAudit) -> Exhibit:
    rows = [_slice(column, each, found) for each in slices]
    return Exhibit(f"By {column}", f"Alpha is on {found.alpha_on}.", rows, "Alpha")


def _slice(column: str, each: Slice, found: QuestionAudit) -> Row:
    cells = {
        # A trailing space keeps a column that the log calls Alpha apart from the figure.
        f"{column} ": each.name,
        "Shared items": f"{each.shared_items:,}",
        "Present": percent(each.prevalence),
        "Unanimous": percent(each.unanimity),
        "Both ends": percent(each.opposite_ends if found.ordinal else None),
        "Alpha": with_interval(each.alpha),
    }
    return Row(cells, each.alpha)


def _model(model: ModelAudit) -> Iterator[Exhibit]:
    def exhibit(by: str, how: str, results: Sequence[Result], is_detail: bool) -> Exhibit:
        rows = [
            Row(
                {
                    f"{by} ": each.name,
                    "Items": f"{each.n:,}",
                    "One threshold": with_interval(each.balanced_accuracy),
                    "By category": with_interval(each.with_category_thresholds),
                    "Baseline": coefficient(_value(each.baseline)),
                },
                each.balanced_accuracy,
            )
            for each in results
        ]
        title = f"Model {model.model!r} by {by.replace('_', ' ')}"
        return Exhibit(title, how, rows, "One threshold", 0.5, is_detail)

    how = "Balanced accuracy against the majority, with thresholds fitted out of sample."
    (column, task_types), *others = model.within.items()
    overview = (model.overall, *(task_types if len(task_types) > 1 else ()))
    correlations = (
        " Over categories, its Spearman correlation is "
        f"{coefficient(model.spearman_with_alpha)} with alpha and "
        f"{coefficient(model.spearman_with_unanimity)} with unanimity."
    ) * (model.spearman_with_alpha is not None)
    yield exhibit(column, how + correlations, overview, is_detail=False)
    own = "Balanced accuracy against each rater's own answers."
    yield exhibit("rater", own, model.by_rater, is_detail=False)
    for column, results in others:
        yield exhibit(column, how, results, is_detail=True)


def _value(found: Estimate | None) -> float | None:
    return found.value if found else None
