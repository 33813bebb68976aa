"""Which categories to mask, and the breakdowns by other columns."""

from collections.abc import Iterator
from dataclasses import replace

from monitor.auditing.categories import FEWEST_TO_MASK, Category
from monitor.auditing.question import QuestionAudit
from monitor.auditing.words.agreement import slice_row
from monitor.auditing.words.forms import UNDEFINED, Conclusion, Exhibit, Row
from monitor.wording import coefficient, listed, percent

_MASK = {True: "mask", False: "keep", None: UNDEFINED}


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    if not (masks := found.masks) or not found.pooled.shared_items:
        return
    if not masks.judged:
        claim = f"Too few items are shared to mask by {masks.column}."
        yield Conclusion("unknown", claim, f"It takes {FEWEST_TO_MASK} in a category.")
        return
    names = [each.name for each in masks.masked]
    evidence = f"The bar is an alpha of {coefficient(masks.min_alpha)}"
    evidence += f", which fails {listed(names, 3)}." if 0 < len(names) < len(masks.judged) else "."
    changes = [
        f"{verb} {listed(some, 3)}"
        for verb, masked in (("keep", True), ("drop", False))
        if (some := [each.name for each in masks.disputed if each.masked == masked])
    ]
    instead = f"instead {', and '.join(changes)}" if changes else "be the same"
    evidence += f" A mask by unanimity would {instead}."
    if unjudged := len(masks.categories) - len(masks.judged):
        evidence += f" Too few items are shared to judge {unjudged:,} more."
    claim = f"{len(names) or 'None'} of {len(masks.judged)} values of {masks.column} need masking."
    yield Conclusion("warning" if names else "clear", claim, evidence)


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    if (masks := found.masks) and masks.judged:
        how = (
            f"Lowest alpha first. One mask drops those under an alpha of "
            f"{coefficient(masks.min_alpha)}, and the other those under "
            f"{percent(masks.min_unanimity)} unanimous, which is the same bar at the whole log's "
            "prevalence."
        )
        if (rho := masks.spearman_unanimity_prevalence) is not None:
            how += f" Unanimity's Spearman correlation with prevalence is {coefficient(rho)}."
        rows = list(map(_category, masks.categories))
        yield Exhibit("Categories", how, masks.column, rows, "Alpha", masks.min_alpha)
    for column, slices in found.breakdowns.items():
        rows = [slice_row(each, both_ends=found.ordinal) for each in slices]
        yield Exhibit(f"By {column}", f"Alpha is on {found.alpha_on}.", column, rows, "Alpha")


def _category(each: Category) -> Row:
    row = slice_row(each)
    verdicts = {"By alpha": _MASK[each.masked], "By unanimity": _MASK[each.masked_by_unanimity]}
    return replace(row, figures=verdicts | row.figures)
