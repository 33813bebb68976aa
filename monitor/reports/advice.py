"""What to do about the campaign as a whole, beyond the steps that its alerts name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from monitor.campaign import Ledger
from monitor.reports.question import Question
from monitor.stats.reliability import FEWEST_ITEMS
from monitor.wording import coefficient, counted, listed


@dataclass(frozen=True)
class Advice:
    step: str
    reason: str
    section: str  # of the report, where the evidence is


def advise(questions: Sequence[Question], ledger: Ledger, *, is_idle: bool) -> Iterator[Advice]:
    if is_idle:
        yield Advice(
            "If work was expected, check that the sources still update.",
            "No ratings arrived this week. The figures below are from earlier weeks.",
            "data",
        )
    for advice in chain(_on_answers(questions), _on_overlap(questions, ledger)):
        yield replace(advice, section="questions") if len(questions) > 1 else advice
    if ledger.rejected:
        yield Advice(
            "Correct the rows that were set aside.",
            f"{counted(ledger.rejected, 'row')} could not be used, and no figure counts them.",
            "data",
        )


def _on_answers(questions: Sequence[Question]) -> Iterator[Advice]:
    for question in [each for each in questions if each.shift][:2]:
        yield Advice(
            "Repeat some anchors, to tell whether the team or the items have changed.",
            question.shift_in_words,
            "change",
        )
    if low := [each for each in questions if each.agreement_is_low]:
        alphas = [
            coefficient(each.alpha.value) + (f" on {each.name}" if len(questions) > 1 else "")
            for each in low
            if each.alpha
        ]
        yield Advice(
            "Talk the most disputed items through, and write what you agree into the guideline.",
            f"Agreement is low: alpha is {listed(alphas, 3)}, where 0 is chance and 1 is perfect.",
            "disputed",
        )


def _on_overlap(questions: Sequence[Question], ledger: Ledger) -> Iterator[Advice]:
    shared = max((each.agreement.items for each in questions), default=FEWEST_ITEMS)
    if ledger.raters == 1:
        yield Advice(
            "Add a second rater on some of the same items.",
            "One rater can be compared only with their own past.",
            "raters",
        )
    elif shared < FEWEST_ITEMS:
        in_common = f"only {counted(shared, 'item')}" if shared else "no items"
        yield Advice(
            "Give everyone the same anchor items. `monitor anchors` proposes some.",
            f"Raters have {in_common} in common, too few to judge agreement.",
            "agreement",
        )
