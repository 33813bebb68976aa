"""Accounting for every row, and saying what was inferred."""

from collections.abc import Iterator, Sequence

import numpy as np

from monitor.campaign import Ledger, Rejection
from monitor.config import Settings
from monitor.config.rules import ScopedRule
from monitor.pipeline.questions import Survey
from monitor.ratings import Bools, Ints, Ratings, Scale
from monitor.scales import name_key
from monitor.store.answers import count_items, read_rejections
from monitor.store.database import Database
from monitor.store.sources import inferred_layouts
from monitor.wording import counted, listed

MANY_SUPERSEDED = 0.2
MANY_RATINGS = 30
QUESTIONS_DESCRIBED = 6
REJECTIONS_LISTED = 1000


def account(
    database: Database, survey: Survey, *, standing: int, listed: int | None = REJECTIONS_LISTED
) -> tuple[Ledger, tuple[Rejection, ...]]:
    rejected, rejections = read_rejections(database, survey.unknown, listed)
    ledger = Ledger(
        ratings=standing,
        raters=len({key for question in survey.questions for key in question.raters.keys}),
        items=count_items(database, [question.counted for question in survey.questions]),
        superseded=sum(question.answers for question in survey.questions) - standing,
        skipped=survey.skipped,
        rejected=rejected,
    )
    return ledger, rejections


def inferences(
    database: Database, settings: Settings, survey: Survey, questions: Sequence[Ratings]
) -> Iterator[str]:
    yield from inferred_layouts(database)
    for question in survey.questions[:QUESTIONS_DESCRIBED]:
        prefix = f"{question.name}: " if len(survey.questions) > 1 else ""
        yield prefix + _describe(question.scale)
    if gold_answers := sum(question.gold_answers for question in survey.questions):
        yield f"{counted(gold_answers, 'answer')} by {settings.gold_rater} are gold, not ratings."
    yield from _doubts(survey, questions)
    if questions:
        yield from _unmatched_settings(settings, questions)


def _doubts(survey: Survey, questions: Sequence[Ratings]) -> Iterator[str]:
    if any(each.census["gold"].any() for each in survey.questions) and not any(
        each.gold is not None for each in questions
    ):
        yield "No value in the gold column is one of the labels, so there is no gold."
    superseded = sum(int(each.superseded.sum()) for each in questions)
    if superseded > MANY_SUPERSEDED * sum(map(len, questions)):
        yield (
            "Raters answered many items more than once, and only the last answer counts. "
            "If another column tells those answers apart, add it with --item."
        )
    if conflicts := sum(map(_conflicts, questions)):
        yield (
            f"{counted(conflicts, 'answer')} gave way to another label from the same rater, on the "
            "same item, at the same time. If a file is outdated, remove it and `monitor reload`."
        )
    if questions and (loners := _loners(max(questions, key=len))):
        yield (
            f"No item rated by {listed(loners)} was rated by anyone else, though the others share "
            "theirs. Ids are text, so look for lost leading zeros: a spreadsheet saves 00012 as 12."
        )


def _loners(ratings: Ratings) -> list[str]:
    """Raters with many ratings and no item in common with anyone, where sharing is the rule."""
    rater, item, names = ratings.rater, ratings.item, ratings.codebook.raters
    few = np.flatnonzero(item & 63 == 0)  # One item in 64 clears everyone in most large logs.
    sharers = rater[few][_is_shared(rater[few], item[few])]
    if np.bincount(sharers, minlength=len(names)).all():
        return []
    on_shared = _is_shared(rater, item)
    alone = np.bincount(rater[~on_shared], minlength=len(names))
    is_loner = alone >= MANY_RATINGS
    is_loner[rater[on_shared]] = False
    if np.count_nonzero(on_shared) <= alone[~is_loner].sum():
        return []
    return [names[code] for code in np.flatnonzero(is_loner)]


def _is_shared(rater: Ints, item: Ints) -> Bools:
    """Whether each rating's item has another rater too."""
    any_rater = np.empty(item.max(initial=0) + 1, dtype=rater.dtype)
    any_rater[item] = rater
    has_another = np.zeros(len(any_rater), dtype=bool)
    has_another[item[any_rater[item] != rater]] = True
    return has_another[item]


def _conflicts(ratings: Ratings) -> int:
    """Simultaneous answers by one rater on one item are neighbours in the log's order."""
    if ratings.time is None:
        return 0
    rows = np.flatnonzero(ratings.superseded)
    alike = [each[rows] == each[rows + 1] for each in (ratings.time, ratings.rater, ratings.item)]
    return int(np.all([*alike, ratings.label[rows] != ratings.label[rows + 1]], axis=0).sum())


def _describe(scale: Scale) -> str:
    order = (
        f"Scale: {' < '.join(scale.labels)}. " if scale.ordinal and len(scale.labels) < 12 else ""
    )
    if scale.present is None:
        if order:
            return f"{order}None is known to mean present; name some with --present."
        labels = listed(scale.labels, 8)
        return f"Labels: {labels}. --present names the present ones, and --scale an order."
    sides = [
        listed(
            [
                label
                for label, is_in in zip(scale.labels, scale.present, strict=True)
                if is_in == side
            ],
            20,
        )
        for side in (True, False)
    ]
    return f"{order}Present: {sides[0] or 'none'}. Absent: {sides[1] or 'none'}."


def _unmatched_settings(settings: Settings, questions: Sequence[Ratings]) -> Iterator[str]:
    """A name that the log lacks may be yet to come, so it is pointed out and not refused."""
    books = [ratings.codebook for ratings in questions]
    scoped = [rule for rule in settings.rules.values() if isinstance(rule, ScopedRule)]
    named = {
        "task type": (
            [name for each in settings.groups.values() for name in each]
            + [name for rule in scoped for name in rule.task_types],
            [*settings.groups, *(name for book in books for name in book.task_types)],
        ),
        "rater": (
            [name for rule in scoped for name in rule.raters],
            [name for book in books for name in book.raters],
        ),
        "question": (
            [name for rule in scoped for name in rule.questions],
            [book.question or "" for book in books],
        ),
    }
    for noun, (wanted, known) in named.items():
        keys = set(map(name_key, known))
        if missing := [name for name in dict.fromkeys(wanted) if name_key(name) not in keys]:
            yield f"The settings name the {noun} {listed(missing)}, which the log does not have."
    if any(each.anchor is not None for each in questions) and not any(
        each.anchor is not None and each.anchor.any() for each in questions
    ):
        yield "None of the declared anchors has been rated."
    if settings.raters_file and not any(book.traits for book in books):
        yield f"{settings.raters_file.name} describes none of the log's raters."
