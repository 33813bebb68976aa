"""Agreement, pooled and within each task type."""

from collections.abc import Iterator

from monitor.auditing.question import QuestionAudit
from monitor.auditing.slices import Slice
from monitor.auditing.words.forms import Conclusion, Exhibit, Row, from_to
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import FEWEST_ITEMS, RELIABLE, TENTATIVE
from monitor.wording import coefficient, counted, listed, percent

_WEAKER = 0.05  # in a large log, a smaller difference would be certain and of no interest


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    yield _pooled(found)
    pooled = found.pooled.alpha
    lower = {
        each.name: each.alpha.value
        for each in found.task_types
        if pooled and each.alpha and each.shared_items >= FEWEST_ITEMS
        if each.alpha.high < min(pooled.low, pooled.value - _WEAKER)
    }
    negative = {name: alpha for name, alpha in lower.items() if alpha < 0}
    if named := negative or lower:
        span = from_to(coefficient(min(named.values())), coefficient(max(named.values())))
        yield Conclusion(
            "warning",
            "Pooling hides weaker agreement within task types.",
            f"Within {listed(list(named))}, alpha is {'negative: ' if negative else ''}{span}.",
        )


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    parts = (*found.groups, *found.task_types) if len(found.task_types) > 1 else ()
    rows = [slice_row(each, both_ends=found.ordinal) for each in (found.pooled, *parts)]
    how = (
        f"Krippendorff's alpha on {found.alpha_on}: 0 is chance, {TENTATIVE} allows tentative "
        f"conclusions, and {RELIABLE} is reliable."
    )
    yield Exhibit("Agreement", how, "Task type", rows, "Alpha")


def slice_row(each: Slice, *, both_ends: bool = False) -> Row:
    figures = {
        "Shared items": f"{each.shared_items:,}",
        "Present": percent(each.prevalence),
        "Unanimous": percent(each.unanimity),
        "Both ends": percent(each.opposite_ends if both_ends else None),
        "Alpha": with_interval(each.alpha),
    }
    return Row(each.name, figures, each.alpha)


def _pooled(found: QuestionAudit) -> Conclusion:
    pooled = found.pooled
    if pooled.alpha is None:
        alike = "Every shared item got the same answer from everyone."
        reason = alike if pooled.shared_items else "No item has two ratings."
        return Conclusion("unknown", "Agreement cannot be measured.", reason)
    evidence = (
        f"Alpha on {found.alpha_on} is {with_interval(pooled.alpha)} over "
        f"{counted(pooled.shared_items, 'shared item')}."
    )
    if found.ordinal:
        evidence += f" {percent(pooled.opposite_ends)} of them got both ends of the scale."
    if pooled.shared_items < FEWEST_ITEMS:
        return Conclusion("unknown", "Too few items are shared to judge agreement.", evidence)
    if pooled.alpha.value >= RELIABLE:
        return Conclusion("clear", "Agreement is high.", evidence)
    if pooled.alpha.value >= TENTATIVE:
        return Conclusion("info", "Agreement is moderate.", evidence)
    return Conclusion("warning", "Agreement is low.", evidence)
