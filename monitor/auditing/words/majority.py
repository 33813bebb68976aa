"""Whose label the majority is, and what adjusting for the raters does to it."""

from collections.abc import Iterator

from monitor.auditing.adjustment import Adjustment
from monitor.auditing.question import QuestionAudit
from monitor.auditing.raters import Rater
from monitor.auditing.words.forms import UNDEFINED, Conclusion, Exhibit, Row, from_to
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import FEWEST_ITEMS
from monitor.wording import coefficient, counted, percent

_LEANS = 0.05  # a rise in the task type's balanced accuracy that is worth a warning


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    if closest := _closest(found.raters):
        yield closest
    if not (change := found.adjustment):
        return
    yield _adjustment(change)
    before, after = found.baseline.balanced_accuracy, change.task_type_baseline
    if before and after and found.baseline.beats_chance and after > before.value + _LEANS:
        yield Conclusion(
            "warning",
            "Adjusted labels lean on the task type, so score models against the raters' own.",
            "The noisier the raters, the more an item gets its task type's usual answer. The task "
            f"type predicts adjusted labels with a balanced accuracy of {coefficient(after)}.",
        )


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    rows = [
        Row(
            each.rater,
            {
                "Ratings": f"{each.ratings:,}",
                "Severity": with_interval(each.severity),
                "Consistency": with_interval(each.consistency),
                "With the majority": _with_majority(each),
            },
            each.severity,
        )
        for each in found.raters
    ]
    how = []
    if any(each.severity for each in found.raters):
        how.append(
            f"Strictest first: above 0, a rater says {found.severities[0].answer} less readily "
            "than the panel, in standard deviations."
        )
    if any(each.consistency for each in found.raters):
        how.append("Consistency is 1 with no noise and 0 for guessing.")
    if any(each.with_majority for each in found.raters):
        how.append("The majority is of three or more ratings, the rater's own among them.")
    yield Exhibit("Raters", " ".join(how), "Rater", rows if how else [], "Severity")


def _with_majority(rater: Rater) -> str:
    share = rater.with_majority
    return f"{percent(share.value)} (of {rater.majority_items:,})" if share else UNDEFINED


def _closest(raters: tuple[Rater, ...]) -> Conclusion | None:
    known = [
        (each, each.with_majority)
        for each in raters
        if each.with_majority and each.majority_items >= FEWEST_ITEMS
    ]
    if len(known) < 3:
        return None
    (closest, best), (_, second), *rest = sorted(known, key=lambda each: -each[1].value)
    worst = percent(rest[-1][1].value)
    if best.low <= second.high:
        return Conclusion(
            "info",
            "The majority does not clearly follow any one rater.",
            f"Each rater agrees with it on {from_to(worst, percent(best.value))} of their items.",
        )
    ranked = [each for each in raters if each.severity]
    is_middle = closest in ranked and ranked.index(closest) == (len(ranked) - 1) / 2
    return Conclusion(
        "info",
        f"The majority follows {closest.rater}{', the middle rater,' if is_middle else ''} "
        "most closely.",
        f"They agree with it on {percent(best.value)} of their items, and the other raters on "
        f"{from_to(worst, percent(second.value))}.",
    )


def _adjustment(change: Adjustment) -> Conclusion:
    changed = counted(change.changed, "label") if change.changed else "no label"
    claim = f"Adjusting for the raters changes {changed}"
    claim += f" and settles {counted(change.ties_settled, 'tie')}." if change.ties_settled else "."
    share = percent((change.changed + change.ties_settled) / change.items, 1)
    evidence = f"That is {share} of {counted(change.items, 'item')}."
    if not change.changed and not change.ties_settled:
        evidence = f"The majority stands on all {counted(change.items, 'item')}."
    if change.gold_items:
        evidence += (
            f" On {counted(change.gold_items, 'gold item')}, adjusted labels are "
            f"{percent(change.adjusted_right, 1)} right and the majority "
            f"{percent(change.majority_right, 1)}, with its ties drawn by lot."
        )
    return Conclusion("info", claim, evidence)
