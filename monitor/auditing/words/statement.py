"""A paragraph on label quality for a dataset card. Cards are public, so it names no rater."""

import re
from collections.abc import Iterator

from monitor.auditing.question import QuestionAudit
from monitor.auditing.words.leaks import column_in_words
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import FEWEST_ITEMS
from monitor.wording import coefficient, counted, listed, percent

_MARKDOWN = re.compile(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])")


def state_quality(found: QuestionAudit) -> str:
    title = f"Label quality: {found.question}" if found.question else "Label quality"
    return f"**{_as_text(title)}.** {_as_text(' '.join(_sentences(found)))}"


def _sentences(found: QuestionAudit) -> Iterator[str]:
    pooled, baseline = found.pooled, found.baseline
    shared = {0: "none", pooled.items: "all"}.get(pooled.shared_items, f"{pooled.shared_items:,}")
    yield (
        f"{counted(len(found.raters), 'rater')} gave {counted(found.ratings, 'rating')} to "
        f"{counted(pooled.items, 'item')}, {shared} of which have two or more."
    )
    if pooled.alpha is None:
        yield "Agreement between raters could not be measured."
        return
    yield (
        f"Krippendorff's alpha on {found.alpha_on}, with its 95% interval, "
        f"is {with_interval(pooled.alpha)}."
    )
    within = [t.alpha.value for t in found.task_types if t.alpha and t.shared_items >= FEWEST_ITEMS]
    if len(within) > 1:
        low, high = coefficient(min(within)), coefficient(max(within))
        yield f"Within task types it runs from {low} to {high}."
    if found.ordinal:
        yield f"{percent(pooled.opposite_ends)} of shared items got both ends of the scale."
    if (causes := found.causes) and found.thresholds_differ:
        yield (
            "By a rater model, differences in raters' thresholds alone would produce "
            f"{percent(causes.overall.threshold_share)} of the disagreement, and aligning them "
            f"would give an alpha of {coefficient(causes.overall.aligned_alpha)}."
        )
    if baseline.values > 1 and baseline.n >= FEWEST_ITEMS and baseline.balanced_accuracy:
        yield (
            f"Guessing the majority label from {column_in_words(baseline)} alone has a balanced "
            f"accuracy of {baseline.balanced_accuracy.value:.3f} on {counted(baseline.n, 'item')}, "
            "ties left out: report this baseline beside any model's score."
        )
    if (masks := found.masks) and masks.masked:
        names = [each.name for each in masks.masked]
        yield (
            f"Alpha does not reach {coefficient(masks.min_alpha)} for {len(names):,} of "
            f"{len(masks.judged):,} values of {masks.column}: {listed(names)}."
        )


def _as_text(words: str) -> str:
    """Names come from the log, and must not become links or HTML on the card."""
    return _MARKDOWN.sub(r"\\\g<0>", " ".join(words.split()))
