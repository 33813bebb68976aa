"""A table's names and first rows -> its layout."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from monitor.config import Settings
from monitor.errors import MonitorError
from monitor.scales import means_no_answer
from monitor.sources.choices import refuse_spans
from monitor.sources.details import with_details
from monitor.sources.formats import Format, recognise_format
from monitor.sources.layout import NO_COLUMN, PATH_RATERS, Answer, Layout
from monitor.sources.roles import Roles
from monitor.sources.table import Table, column_key
from monitor.wording import listed

_PLAIN = Format(name="")
_FLAG_WORDS = {"true", "false", "0", "1", "yes", "no"}


def infer_layout(
    table: Table,
    settings: Settings,
    *,
    declared: Format | None = None,
    remembered: Mapping[str, Any] | None = None,
) -> Layout:
    """`remembered` is an earlier `Layout.to_position()`, which later rows cannot overrule."""
    for name in remembered_columns(remembered):
        if not table.find(name):
            raise MonitorError(
                f"{table.name} no longer has the column {name!r}, which its stored ratings came "
                "from. Restore it, or save the new layout under another file name."
            )
    roles = Roles(table, settings, declared or recognise_format(table) or _PLAIN)
    if settings.wide:
        layout = _wide(roles, settings.wide, remembered)
    elif remembered:
        layout = _recalled(roles, remembered)
    else:
        layout = _long(roles)
    layout = with_details(roles, layout, remembered or {})
    if not (remembered or settings.item or roles.format.name):
        layout = _with_whole_key(roles, layout)
    for answer in layout.answers[:10]:
        refuse_spans(table.values(answer.column), table.name)
    return layout


def _with_whole_key(roles: Roles, layout: Layout) -> Layout:
    """Stop where a guessed key would let answers to different prompts supersede one another."""
    measures = [each.column for each in (layout.duration, layout.clip_length) if each]
    labels = [answer.column for answer in layout.answers]
    used = [*layout.time, *measures, *labels, *(each.gold for each in layout.answers if each.gold)]
    key = [*layout.item, *filter(None, [layout.question])]
    part = layout.rater and roles.missing_key_part(layout.rater, key, labels[0], used)
    if not part:
        return layout
    item = ",".join(layout.item)
    finding = f"raters answer the same {item} for more than one {part}."
    remedy = f"If those are different items, give --item {item},{part}"
    if column_key(item) == "item":
        return replace(layout, notes=(*layout.notes, f"Note that {finding} {remedy}."))
    raise MonitorError(f"In {roles.table.name}, {finding}\n{remedy}; if repeats, --item {item}.")


def _long(roles: Roles) -> Layout:
    rater = roles.rater()
    item = roles.item(rater, taken=[rater])
    question = roles.question_column(item)
    label, only_question = roles.settings.label, None
    if question and label and not roles.table.matching([label]) and roles.format.question:
        # --label picks a question in a platform's CSV, so it does the same in its JSON.
        only_question = label
        roles = replace(roles, settings=roles.settings.model_copy(update={"label": None}))
    columns, left_out = roles.label_columns([rater, *item])
    answers = roles.answers(columns, _gold(roles, columns, question))
    if question and not roles.format.question and not answers[0].question:
        only_question = roles.settings.question
    note = f"Left out as free text: {listed(left_out)}. --label names the answers."
    return Layout(
        roles.format.name,
        rater,
        item,
        answers,
        question=question,
        only_question=only_question,
        notes=(note,) if left_out else (),
    )


def _wide(roles: Roles, pattern: str, remembered: Mapping[str, Any] | None) -> Layout:
    columns = roles.rater_columns(pattern)
    gold = _gold(roles, columns[:1], None)
    item = tuple(remembered["item"]) if remembered else roles.item(None, [*columns, gold or ""])
    answers = [Answer(name, rater=name, gold=gold) for name in columns if name not in (gold, *item)]
    if not answers:
        raise MonitorError(f"--wide {pattern!r} matches no rater's column of {roles.table.name}.")
    question = remembered["question"] if remembered else roles.question_column(item)
    return Layout(None, None, item, tuple(answers), question=question)


def _recalled(roles: Roles, remembered: Mapping[str, Any]) -> Layout:
    answers = [Answer(*answer) for answer in remembered["answers"]]
    if len(answers) == 1 and not answers[0].gold:
        # A log may gain its gold column later.
        [answer] = answers
        gold = _gold(roles, [answer.column], remembered["question"])
        answers = [answer._replace(gold=roles.gold_column(gold, answer.column))]
    return Layout(
        roles.format.name,
        remembered["rater"],
        tuple(remembered["item"]),
        tuple(answer._replace(gold=roles.declared(answer.gold)) for answer in answers),
        question=remembered["question"],
        only_question=remembered["only_question"],
    )


def remembered_columns(remembered: Mapping[str, Any] | None) -> list[str]:
    """The columns without which a source's rows would mean something else."""
    if not remembered:
        return []
    labels = [column for column, *_ in remembered["answers"]] if remembered["rater"] else []
    names = [remembered["rater"], *remembered["item"], *labels, remembered["question"]]
    return [name for name in (*names, *remembered["time"]) if name and name not in PATH_RATERS]


def _gold(roles: Roles, labels: Sequence[str], question: str | None) -> str | None:
    if roles.settings.gold == NO_COLUMN:
        return None
    if named := roles.settings.gold:
        return named if "*" in named else roles.table[named].name
    if roles.format.gold or len(labels) > 1 or (question and roles.format.name):
        return roles.format.gold
    found = roles.by_name("gold")
    if not found or not roles.table.find(labels[0]):
        return None
    cells, given = ({v.lower() for v in roles.table.values(name)} for name in (found, labels[0]))
    golds = {cell for cell in cells if cell and not means_no_answer(cell)}
    # A column called gold may only mark the rows with a known answer, which takes two values.
    are_marks = golds <= _FLAG_WORDS and len(cells) <= 2 and not golds & given
    return None if golds and given - {""} and are_marks else found
