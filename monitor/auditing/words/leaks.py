"""The sampling leak."""

from collections.abc import Iterator

from monitor.auditing.columns import TASK_TYPE
from monitor.auditing.leak import DECLARED, Leak
from monitor.auditing.question import QuestionAudit
from monitor.auditing.words.forms import Conclusion, Exhibit, Row
from monitor.stats.intervals import with_interval
from monitor.stats.reliability import FEWEST_ITEMS
from monitor.wording import coefficient, counted

_LARGE_LEAK = 0.1  # above chance; an interval that allows this much is no all-clear


def conclusions(found: QuestionAudit) -> Iterator[Conclusion]:
    if found.baseline.values > 1:
        yield _judge(found.baseline)
    yield from (_judge(each) for each in found.leaks if each.beats_chance)


def exhibits(found: QuestionAudit) -> Iterator[Exhibit]:
    rows = [
        Row(
            each.column + " (declared)" * (each.mapping == DECLARED),
            {
                "Items": f"{each.n:,}",
                "Balanced accuracy": with_interval(each.balanced_accuracy),
                "TPR": coefficient(each.tpr),
                "TNR": coefficient(each.tnr),
                "Accuracy": coefficient(each.accuracy),
            },
            each.balanced_accuracy,
        )
        for each in (found.baseline, *found.leaks)
        if each.n and each.values > 1
    ]
    how = (
        "How well one column predicts the majority label, on items with two or more ratings. Ties "
        "are left out. Unless it is declared, the mapping is learnt out of sample."
    )
    chance = found.baseline.chance or 0.5
    yield Exhibit("Sampling leak", how, "Column", rows, "Balanced accuracy", chance)


def column_in_words(leak: Leak) -> str:
    if leak.column == TASK_TYPE:
        return "the task type"
    return "the intended label" if leak.mapping == DECLARED else f"the column {leak.column}"


def _judge(leak: Leak) -> Conclusion:
    subject, found = column_in_words(leak), leak.balanced_accuracy
    if found is None:
        evidence = "It takes items with two or more ratings, and with different majorities."
        return Conclusion("unknown", f"A leak through {subject} cannot be tested.", evidence)
    ties = f"; {counted(leak.ties_left_out, 'tie')} left out" if leak.ties_left_out else ""
    evidence = (
        f"Its balanced accuracy is {with_interval(found)} on {counted(leak.n, 'item')}, "
        f"where chance is {coefficient(leak.chance)}{ties}."
    )
    if leak.beats_chance:
        claim = f"{subject[0].upper()}{subject[1:]} alone predicts the majority label."
        return Conclusion("warning", claim, evidence)
    if leak.n < FEWEST_ITEMS or found.high > (leak.chance or 0) + _LARGE_LEAK:
        return Conclusion(
            "unknown", f"It is too early to rule out a leak through {subject}.", evidence
        )
    return Conclusion("clear", f"No leak shows through {subject}.", evidence)
