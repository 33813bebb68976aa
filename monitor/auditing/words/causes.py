"""Threshold or noise, and each rater's severity."""

from collections.abc import Iterator

from monitor.auditing.causes import Causes
from monitor.auditing.question import QuestionAudit
from monitor.auditing.raters import Severity
from monitor.auditing.words.forms import Conclusion, Exhibit, Row, Tone
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import FEWEST_ITEMS, RELIABLE
from monitor.wording import coefficient, percent


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    alpha = found.pooled.alpha
    tone: Tone = "info" if found.causes and alpha and alpha.value >= RELIABLE else "warning"
    if found.why_no_split:
        claim = "Thresholds cannot be weighed against noise, nor labels adjusted."
        yield Conclusion("unknown", claim, f"{found.why_no_split.capitalize()}.")
    elif found.causes:
        yield _main_causes(found.causes, tone, differ=found.thresholds_differ)
    if found.thresholds_differ and (gap := _widest_gap(found.severities)):
        strict, lenient = gap
        is_minor = found.causes and "thresholds" not in found.causes.main_causes
        items = f"{strict.task_type} items" if strict.task_type else "like items"
        yield Conclusion(
            "info" if is_minor else tone,
            "Raters' thresholds differ.",
            f"On {items}, the model puts {strict.answer!r} at {percent(strict.rate)} of "
            f"{strict.rater}'s answers and {percent(lenient.rate)} of {lenient.rater}'s.",
        )


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    if (causes := found.causes) and found.thresholds_differ:
        parts = causes.by_task_type if len(causes.by_task_type) > 1 else ()
        rows = [
            Row(
                each.name,
                {
                    "Thresholds alone": percent(each.threshold_share),
                    "Noise alone": percent(each.noise_share),
                    "Alpha": coefficient(each.alpha),
                    "With thresholds aligned": coefficient(each.aligned_alpha),
                },
            )
            for each in (causes.overall, *parts)
        ]
        how = (
            "The share of the disagreement that each cause would produce without the other. They "
            "add up to more than 100%, since either can be enough to split the same two answers."
        )
        yield Exhibit("Threshold or noise", how, "Task type", rows if parts else [])
    yield _severities(found.severities)


def _main_causes(causes: Causes, tone: Tone, *, differ: bool) -> Conclusion:
    split = causes.overall
    evidence = (
        f"Thresholds alone would produce {percent(split.threshold_share)} of it, and noise alone "
        f"{percent(split.noise_share)}. With thresholds aligned, alpha would go from "
        f"{coefficient(split.alpha)} to {coefficient(split.aligned_alpha)}."
    )
    match causes.main_causes:
        case ("thresholds",):
            return Conclusion(tone, "Thresholds are the main cause of disagreement.", evidence)
        case ("thresholds", "noise"):
            claim = "Thresholds are a main cause of disagreement, and noise is another."
            return Conclusion(tone, claim, evidence)
        case ("noise",):
            alike = "Raters' thresholds differ no more than by chance."
            claim = "Noise is the main cause of disagreement."
            return Conclusion("info", claim, evidence if differ else alike)
    evidence = "Raters' thresholds are not yet known well enough."
    return Conclusion("unknown", "It is too early to tell thresholds from noise.", evidence)


def _widest_gap(severities: tuple[Severity, ...]) -> tuple[Severity, Severity] | None:
    """The strictest and the most lenient rater, on the answer and task type that part them most."""
    alike: dict[tuple[str, str | None, float], list[Severity]] = {}
    for each in _finest(severities):
        if each.ratings >= FEWEST_ITEMS:
            # Raters on different teams have different panels, and got different items.
            panel = (each.answer, each.task_type, round(each.panel_rate, 6))
            alike.setdefault(panel, []).append(each)
    ranked = [sorted(some, key=lambda each: each.rate) for some in alike.values() if len(some) > 1]
    gaps = [(some[0], some[-1]) for some in ranked]
    return max(gaps, key=lambda gap: gap[1].rate - gap[0].rate, default=None)


def _finest(severities: tuple[Severity, ...]) -> list[Severity]:
    """By task type, where there are several."""
    return [each for each in severities if each.task_type] or list(severities)


def _severities(severities: tuple[Severity, ...]) -> Exhibit:
    """By task type where there are several, and by label where labels have no order."""
    by_type = any(each.task_type for each in severities)
    by_label = len({each.answer for each in severities}) > 1
    ranked = sorted(
        (each for each in _finest(severities) if each.severity),
        key=lambda each: -each.severity.value if each.severity else 0,
    )
    rows = [
        Row(
            ", ".join(filter(None, [each.rater, each.answer * by_label, each.task_type])),
            {
                "Ratings": f"{each.ratings:,}",
                "Severity": with_interval(each.severity),
                "Rate": percent(each.rate),
                "Panel's rate": percent(each.panel_rate),
            },
            each.severity,
        )
        for each in (ranked if by_type or by_label else ())
    ]
    parts = " and ".join(["label"] * by_label + ["task type"] * by_type)
    how = (
        "Strictest first: above 0, a rater gives the answer less readily than the panel. A rate "
        "is how often the model expects it on typical items."
    )
    title = f"Severity by {parts}"
    return Exhibit(title, how, f"Rater, {parts}", rows, "Severity", is_detail=not by_label)
