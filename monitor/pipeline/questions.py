"""The stored terms, interpreted under today's settings: questions, raters and scales.

The store keeps what the log said, so a new present set or scale never needs a reload.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

import numpy as np

from monitor.config import Settings
from monitor.pipeline.spellings import UNKNOWN, Spellings
from monitor.ratings import NO_GOLD, Bools, Ints, Scale
from monitor.scales import infer_scale, is_recognised, label_key, means_no_answer, name_key
from monitor.store.answers import Columns, Selection, read_terms, take_census
from monitor.store.census import OPTIONAL_COLUMNS
from monitor.store.database import Database

BLANK = 0


@dataclass(frozen=True)
class Question:
    key: str
    name: str | None
    raters: Spellings
    task_types: Spellings
    scale: Scale
    label_code: Ints  # by term
    gold_code: Ints
    tie_order: tuple[int, ...]  # the label terms, by their keys
    census: Columns  # of the answers that count
    counted: Selection
    unknown: Selection  # answers with a label that is not on the scale
    skipped: int  # answers such as NA
    by_gold_rater: Selection
    gold_answers: int  # given by the gold rater

    @property
    def answers(self) -> int:
        return int(self.census["answers"].sum())

    @property
    def optional_columns(self) -> list[str]:
        filled = [name for name in OPTIONAL_COLUMNS if self.census[name].any()]
        has_gold = (self.gold_code[self.census["gold"]] != NO_GOLD).any()
        return [*filled, "gold"] if has_gold else filled


@dataclass(frozen=True)
class Survey:
    questions: tuple[Question, ...]  # those with ratings
    unknown: tuple[Selection, ...]
    skipped: int


def survey(database: Database, settings: Settings, until: datetime | None = None) -> Survey:
    terms, census = read_terms(database), take_census(database, until)
    answered = _rows(census, census["label"] != BLANK)
    names = Spellings.gather(answered["question"], terms)
    questions = [
        _interpret(
            _rows(answered, names.code[answered["question"]] == code),
            name,
            terms,
            settings,
            is_alone=len(names.keys) == 1,
            until=until,
        )
        for code, name in enumerate(names.names)
    ]
    blanks = int(census["answers"].sum() - answered["answers"].sum())
    return Survey(
        tuple(question for question in questions if question.answers),
        tuple(question.unknown for question in questions),
        skipped=blanks + sum(question.skipped for question in questions),
    )


def _interpret(
    census: Columns,
    name: str,
    terms: Sequence[str],
    settings: Settings,
    *,
    is_alone: bool,
    until: datetime | None,
) -> Question:
    gold_key = name_key(settings.gold_rater) if settings.gold_rater else None
    gold_terms = [term for term in _distinct(census["rater"]) if name_key(terms[term]) == gold_key]
    by_gold_rater = np.isin(census["rater"], gold_terms)

    scale = _scale(census, terms, settings, is_alone=is_alone)
    code_of = {label_key(label): code for code, label in enumerate(scale.labels)}
    label_terms = sorted(_distinct(census["label"]), key=lambda term: label_key(terms[term]))
    label_code = np.full(len(terms), UNKNOWN, dtype=np.int32)
    label_code[label_terms] = [code_of.get(label_key(terms[t]), UNKNOWN) for t in label_terms]
    golds = _distinct(census["gold"])
    gold_words = [terms[term] for term in golds]
    code_of = _gold_in_other_words(gold_words, scale, is_named=bool(settings.gold)) | code_of
    gold_code = np.full(len(terms), NO_GOLD, dtype=np.int32)
    gold_code[golds] = [code_of.get(label_key(terms[term]), NO_GOLD) for term in golds]

    counted = _rows(census, (label_code[census["label"]] != UNKNOWN) & ~by_gold_rater)
    known = [term for term in label_terms if label_code[term] != UNKNOWN]
    skips = [t for t in label_terms if label_code[t] == UNKNOWN and means_no_answer(terms[t])]
    selection = Selection(_distinct(census["question"]), known, until=until)
    return Question(
        key=name_key(name),
        name=name or None,
        raters=Spellings.gather(counted["rater"], terms),
        task_types=Spellings.gather(counted["task_type"], terms),
        scale=scale,
        label_code=label_code,
        gold_code=gold_code,
        tie_order=tuple(known),
        census=counted,
        counted=replace(selection, but_raters=gold_terms),
        unknown=replace(selection, labels=set(label_terms) - {*known, *skips}),
        skipped=int(census["answers"][np.isin(census["label"], skips)].sum()),
        by_gold_rater=replace(selection, only_raters=gold_terms),
        gold_answers=int(census["answers"][by_gold_rater].sum()),
    )


def _scale(census: Columns, terms: Sequence[str], settings: Settings, *, is_alone: bool) -> Scale:
    labels = Spellings.gather(census["label"], terms, label_key)
    uses = np.bincount(labels.code[census["label"]], census["answers"]).astype(int).tolist()
    counts = dict(zip(labels.names, uses, strict=True))

    def if_meant(declared: Sequence[str]) -> Sequence[str]:
        """Among several questions, a list of labels is for those that use any of them."""
        return declared if is_alone or set(map(label_key, declared)) & set(labels.keys) else ()

    has_cut = bool(if_meant([*settings.present, *settings.absent]))
    scale_of = partial(
        infer_scale,
        present=settings.present if has_cut else (),
        absent=settings.absent if has_cut else (),
        order=if_meant(settings.scale),
    )
    scale = scale_of(counts)

    # A right answer that nobody has chosen is still a label, unless it is foreign to the scale.
    golds = Spellings.gather(census["gold"][census["gold"] != BLANK], terms, label_key).names
    golds = tuple(each for each in golds if not means_no_answer(each))
    unchosen = [each for each in golds if label_key(each) not in labels.keys]
    if not 0 < len(unchosen) <= len(golds) / 2:
        return scale
    wider = scale_of(counts | dict.fromkeys(unchosen, 0))
    return wider if is_recognised(wider) or not is_recognised(scale) else scale


def _gold_in_other_words(golds: Sequence[str], scale: Scale, *, is_named: bool) -> dict[str, int]:
    """Label codes for gold that says 1 and 0 where the raters say yes and no."""
    given = {label_key(each): 1 for each in golds if each and not means_no_answer(each)}
    if not given or scale.present is None or sorted(scale.present) != [False, True]:
        return {}
    if len(given) == 1 and not is_named:
        return {}  # One word alone only marks the rows with a known answer.
    own = infer_scale(given)
    meanings = zip(own.labels, own.present or (), strict=False)
    return {label_key(label): scale.present.index(meaning) for label, meaning in meanings}


def _rows(census: Columns, wanted: Bools) -> Columns:
    return {name: column[wanted] for name, column in census.items()}


def _distinct(terms: Ints) -> list[int]:
    return [int(term) for term in np.unique(terms)]
