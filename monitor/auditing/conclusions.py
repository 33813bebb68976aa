"""What an audit's figures come to, in plain words."""

from dataclasses import dataclass
from typing import Literal

from monitor.auditing.causes import FEWEST_SHARED_ITEMS, Rater
from monitor.auditing.columns import TASK_TYPE
from monitor.auditing.leak import Leak
from monitor.auditing.models import ModelAudit
from monitor.auditing.question import QuestionAudit
from monitor.stats.intervals import Estimate
from monitor.wording import coefficient, counted, listed, percent

Tone = Literal["warning", "info", "clear", "unknown"]

# Krippendorff's (2004) bars for relying on data, and for drawing tentative conclusions.
RELIABLE, TENTATIVE = 0.8, 0.667


@dataclass(frozen=True)
class Conclusion:
    tone: Tone
    claim: str
    evidence: str


def conclude(found: QuestionAudit) -> list[Conclusion]:
    conclusions = [
        _agreement(found),
        _within_task_types(found),
        _baseline(found.baseline),
        *(_leak(each) for each in found.leaks if each.beats_chance),
        _causes(found),
        _majority(found),
        _adjustment(found),
        _masks(found),
        *map(_model, found.models),
    ]
    return [each for each in conclusions if each]


def with_interval(found: Estimate | None) -> str:
    """'0.09 (0.07 to 0.10)'."""
    if found is None:
        return "-"
    return f"{coefficient(found.value)} ({coefficient(found.low)} to {coefficient(found.high)})"


def column_in_words(leak: Leak) -> str:
    if leak.column == TASK_TYPE:
        return "the task type"
    return "the intended label" if leak.mapping == "declared" else f"the column {leak.column}"


def _agreement(found: QuestionAudit) -> Conclusion:
    pooled = found.pooled
    if pooled.alpha is None:
        reason = (
            "Shared items all got one answer" if pooled.shared_items else "No item has two ratings"
        )
        return Conclusion("unknown", "Agreement cannot be measured.", f"{reason}.")
    evidence = (
        f"Alpha on {found.alpha_on} is {with_interval(pooled.alpha)} over "
        f"{counted(pooled.shared_items, 'shared item')}."
    )
    if found.ordinal:
        evidence += f" {percent(pooled.opposite_ends)} of them got both ends of the scale."
    if (
        pooled.alpha.low < TENTATIVE < pooled.alpha.high
        and pooled.shared_items < FEWEST_SHARED_ITEMS
    ):
        return Conclusion("unknown", "Too few items are shared to judge agreement.", evidence)
    if pooled.alpha.value >= RELIABLE:
        return Conclusion("clear", "Agreement is high.", evidence)
    if pooled.alpha.value >= TENTATIVE:
        return Conclusion("info", "Agreement is moderate.", evidence)
    return Conclusion("warning", "Agreement is low.", evidence)


def _within_task_types(found: QuestionAudit) -> Conclusion | None:
    pooled = found.pooled.alpha
    alphas = {
        each.name: each.alpha
        for each in found.task_types
        if each.alpha and each.shared_items >= FEWEST_SHARED_ITEMS
    }
    if not pooled or not (lower := [name for name in alphas if alphas[name].high < pooled.low]):
        return None
    negative = [name for name in lower if alphas[name].value < 0]
    values = [alphas[name].value for name in negative or lower]
    span = " to ".join(dict.fromkeys(map(coefficient, (min(values), max(values)))))
    return Conclusion(
        "warning",
        "Pooling hides weaker agreement within task types.",
        f"Alpha is {'negative, ' if negative else ''}{span} within {listed(negative or lower)}.",
    )


def _baseline(leak: Leak) -> Conclusion | None:
    if leak.values < 2:
        return None
    if leak.beats_chance:
        return _leak(leak)
    subject = column_in_words(leak)
    if leak.balanced_accuracy is None or leak.n < FEWEST_SHARED_ITEMS:
        evidence = (
            f"It takes {FEWEST_SHARED_ITEMS} items with a majority, and not all the same one."
        )
        return Conclusion("unknown", f"A leak through {subject} cannot be tested.", evidence)
    return Conclusion("clear", f"No leak shows through {subject}.", _leak(leak).evidence)


def _leak(leak: Leak) -> Conclusion:
    subject = column_in_words(leak)
    ties = f"; {counted(leak.ties_left_out, 'tie')} left out" if leak.ties_left_out else ""
    return Conclusion(
        "warning",
        f"{subject[0].upper()}{subject[1:]} alone predicts the majority label.",
        f"Its balanced accuracy is {with_interval(leak.balanced_accuracy)} on "
        f"{counted(leak.n, 'item')}, where chance is {coefficient(leak.chance)}{ties}.",
    )


def _causes(found: QuestionAudit) -> Conclusion | None:
    if found.why_no_model:
        reason = f"{found.why_no_model.capitalize()}."
        return Conclusion(
            "unknown", "Thresholds cannot be told from noise, nor labels adjusted.", reason
        )
    if not (causes := found.causes):
        return None
    split = causes.overall
    aligned = (
        f"With thresholds aligned, alpha would go from {coefficient(split.alpha)} "
        f"to {coefficient(split.aligned_alpha)}."
    )
    share = f"alone would produce {percent(split.threshold_share)} of it"
    if "thresholds" in causes.main_causes:
        claim = (
            "Thresholds are a main cause of disagreement, and noise is another."
            if "noise" in causes.main_causes
            else "Thresholds are the main cause of disagreement."
        )
        return Conclusion("warning", claim, f"They {share}{_extremes(found)}. {aligned}")
    if not causes.main_causes:
        evidence = "Raters' thresholds are not yet known well enough."
        return Conclusion("unknown", "It is too early to tell thresholds from noise.", evidence)
    evidence = (
        f"Thresholds {share}. {aligned}"
        if causes.thresholds_differ
        else "Raters' thresholds differ no more than by chance, so aligning them would not help."
    )
    return Conclusion("info", "Noise is the main cause of disagreement.", evidence)


def _extremes(found: QuestionAudit) -> str:
    def says(rater: Rater) -> str:
        return f"{percent(rater.rate)} of the time (the panel {percent(rater.panel_rate)})"

    known = [each for each in found.raters if each.severity and each.ratings >= FEWEST_SHARED_ITEMS]
    if len(known) < 2:
        return ""
    strict, lenient = known[0], known[-1]
    return (
        f": on like items, {strict.rater} says {found.rate_of} {says(strict)} "
        f"and {lenient.rater} {says(lenient)}"
    )


def _majority(found: QuestionAudit) -> Conclusion | None:
    known = [
        (each.rater, each.with_majority)
        for each in found.raters
        if each.with_majority and each.majority_items >= FEWEST_SHARED_ITEMS
    ]
    if len(known) < 3:
        return None
    (closest, best), (_, second), *rest = sorted(known, key=lambda each: -each[1].value)
    worst = rest[-1][1]
    if best.low <= second.high:
        evidence = (
            f"It matches raters on {percent(worst.value)} to {percent(best.value)} of their items."
        )
        return Conclusion("info", "No one rater is clearly closest to the majority.", evidence)
    is_middle = found.rate_of and len(found.raters) == 3 and found.raters[1].rater == closest
    return Conclusion(
        "info",
        f"The majority follows {closest}{', the middle rater,' if is_middle else ''} most closely.",
        f"It matches them on {percent(best.value)} of their items, and the others on "
        f"{percent(worst.value)} to {percent(second.value)}.",
    )


def _adjustment(found: QuestionAudit) -> Conclusion | None:
    if not (change := found.adjustment):
        return None
    evidence = f"That is {change.changed:,} of {counted(change.items, 'item')}"
    evidence += (
        f", and it settles {counted(change.ties_settled, 'tie')}." if change.ties_settled else "."
    )
    if change.gold_items:
        evidence += (
            f" On {counted(change.gold_items, 'gold item')}, adjusted labels are "
            f"{percent(change.adjusted_right, 1)} right and the majority "
            f"{percent(change.majority_right, 1)}, counting a tie as wrong."
        )
    share = percent(change.changed / change.items, 1)
    return Conclusion("info", f"Adjusting for the raters changes {share} of labels.", evidence)


def _masks(found: QuestionAudit) -> Conclusion | None:
    if not (masks := found.masks) or masks.min_unanimity is None:
        return None
    judged = sum(each.masked is not None for each in masks.categories)
    evidence = f"The bar is an alpha of {coefficient(masks.min_alpha)}. A mask by unanimity would "
    kept = [each.name for each in masks.disputed if each.masked]
    dropped = [each.name for each in masks.disputed if not each.masked]
    changes = [
        f"{verb} {listed(names, 3)}" for verb, names in (("keep", kept), ("drop", dropped)) if names
    ]
    evidence += f"instead {', and '.join(changes)}." if changes else "be the same."
    if found.pooled.shared_items < FEWEST_SHARED_ITEMS / 3 * judged:
        claim = f"Too few items are shared to mask by {masks.column}."
        average = found.pooled.shared_items / len(masks.categories)
        return Conclusion("unknown", claim, f"Its values have {average:.1f} each on average.")
    claim = f"{len(masks.masked):,} of {judged:,} values of {masks.column} should be masked."
    return Conclusion("warning" if masks.masked else "clear", claim, evidence)


def _model(model: ModelAudit) -> Conclusion:
    result, name = model.overall, f"The model in {model.model!r}"
    if not (result.best and result.baseline):
        evidence = "The scored items need majorities, both present and absent."
        return Conclusion("unknown", f"{name} cannot be judged against the majority.", evidence)
    evidence = f"Its balanced accuracy is {with_interval(result.balanced_accuracy)}"
    if tuned := result.with_category_thresholds:
        evidence += f", or {coefficient(tuned.value)} with a threshold for each category"
    evidence += f"; the baseline's is {coefficient(result.baseline.value)}."
    if spread := model.rater_spread:
        evidence += f" Against single raters it is {' to '.join(map(coefficient, spread))}."
    if model.unscored_items:
        evidence += f" It gave no score for {counted(model.unscored_items, 'item')}."
    if result.best.low > result.baseline.high:
        return Conclusion("clear", f"{name} beats the sampling baseline.", evidence)
    clearly = "clearly " if result.best.value > result.baseline.value else ""
    return Conclusion("warning", f"{name} does not {clearly}beat the sampling baseline.", evidence)
