"""Multi-label answers -> one present-or-absent question for each label."""

import ast
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from monitor.errors import MonitorError
from monitor.sources.table import Database, cell_text, tidy

MAX_CHOICES = 200
MAX_DISTINCT_ANSWERS = 100_000

Choices = dict[str, list[str]]  # by question, which is "" where it has no name

_SPAN_KEYS = {"start", "end", "start_offset", "x", "y", "width", "points", "rle", "left"}
_QUESTION = "coalesce(question, '')"
_IN_QUESTIONS = f"problem IS NULL AND list_contains($questions, {_QUESTION})"


def merged(*known: Mapping[str, Sequence[str]]) -> Choices:
    """Every label once, whatever its letter case."""
    union: dict[str, dict[str, str]] = {}
    for choices in known:
        for question, labels in choices.items():
            spellings = union.setdefault(question, {})
            for label in labels:
                spellings.setdefault(label.lower(), label)
    return {question: sorted(labels.values()) for question, labels in union.items()}


def refuse_spans(cells: Iterable[str], source: str) -> None:
    for cell in set(cells):
        if any(map(_is_span, _members(cell) or ())):
            raise MonitorError(
                f"In {source}, answers such as {cell[:60]!r} mark spans or regions, which cannot "
                "be compared here. Name a column of choices or ratings with --label."
            )


def expand_choices(database: Database, known: Choices) -> Choices:
    """Rewrite the staged answers that are lists. Returns the labels known from now on.

    A question whose lists all hold one label is an ordinary question.
    """
    lists = _cells(database, "problem IS NULL AND (prefix({0}, '[') OR prefix({0}, '{{'))", {})
    ticked = {cell: _labels(cell) for _, cell in lists}
    questions = sorted({*known, *(name for name, cell in lists if len(ticked[cell]) != 1)})
    choices: Choices = {}
    if questions:
        cells = _cells(database, _IN_QUESTIONS, {"questions": questions})
        ticked |= {cell: _labels(cell) for _, cell in cells}
        choices = merged(known, *({name: ticked[cell]} for name, cell in cells))
        if any(len(labels) > MAX_CHOICES for labels in choices.values()):
            raise _too_many(f"{MAX_CHOICES} labels")
        _expand(database, ticked, choices)
    singles = {cell: ticked[cell][0] for name, cell in lists if name not in choices}
    for column in ("label", "gold") if singles else ():
        database.execute(
            f"UPDATE staged SET {column} = value FROM {_pairs('singles', 'VARCHAR')} "
            f"WHERE {column} = key",
            {"singles": _entries(singles)},
        )
    return choices


def _cells(database: Database, where: str, values: dict[str, Any]) -> list[tuple[str, str]]:
    """The different labels and gold answers that meet a condition, each with its question."""
    selects = (
        f"SELECT {_QUESTION}, {name} FROM staged WHERE {name} NOT NULL AND {where.format(name)}"
        for name in ("label", "gold")
    )
    query = f"{' UNION '.join(selects)} LIMIT {MAX_DISTINCT_ANSWERS + 1}"
    cells = database.execute(query, values).fetchall()
    if len(cells) > MAX_DISTINCT_ANSWERS:
        raise _too_many(f"{MAX_DISTINCT_ANSWERS:,} different answers")
    return sorted(cells)


def _too_many(what: str) -> MonitorError:
    return MonitorError(
        f"A multi-label question has more than {what}, which is the limit. "
        "Name the right column with --label."
    )


def _expand(database: Database, ticked: Mapping[str, list[str]], choices: Choices) -> None:
    def verdict(labels: str) -> str:
        return f"['absent', 'present'][1 + list_contains({labels}, lower(choice))::INTEGER]"

    lowered = {cell: [label.lower() for label in labels] for cell, labels in ticked.items()}
    [(last,)] = database.execute("SELECT coalesce(max(rowid), -1) FROM staged").fetchall()
    database.execute(
        f"""
        INSERT INTO staged
        WITH ticked AS (FROM {_pairs("ticked", "VARCHAR[]")}),
             offered AS (SELECT key, unnest(value) AS choice FROM {_pairs("choices", "VARCHAR[]")})
        SELECT staged.* REPLACE (concat_ws(': ', question, choice) AS question,
                                 {verdict("given.value")} AS label,
                                 {verdict("known.value")} AS gold)
        FROM staged
        JOIN offered ON offered.key = {_QUESTION}
        LEFT JOIN ticked AS given ON given.key = label
        LEFT JOIN ticked AS known ON known.key = gold
        WHERE problem IS NULL
        """,
        {"ticked": _entries(lowered), "choices": _entries(choices)},
    )
    database.execute(
        f"DELETE FROM staged WHERE rowid <= {last} AND {_IN_QUESTIONS}", {"questions": [*choices]}
    )


def _pairs(parameter: str, kind: str) -> str:
    shape = json.dumps([{"key": "VARCHAR", "value": kind}])
    return f"(SELECT unnest(from_json(${parameter}, '{shape}'), max_depth := 2))"


def _entries(mapping: Mapping[str, Any]) -> str:
    entries = [{"key": key, "value": value} for key, value in mapping.items()]
    return json.dumps(entries, ensure_ascii=False).encode(errors="replace").decode()


def _labels(cell: str) -> list[str]:
    """The labels in a list, or else the text as it is."""
    members = _members(cell)
    if members is None or any(isinstance(each, dict | list) for each in members):
        return [cell]
    texts = (tidy(cell_text(each) or "").encode(errors="replace").decode() for each in members)
    return list(dict.fromkeys(filter(None, texts)))


def _members(cell: str) -> list[Any] | None:
    value = _structure(cell) if cell.startswith(("[", "{")) else None
    members = value.get("choices") if isinstance(value, dict) else value
    return members if isinstance(members, list) else None


def _is_span(member: object) -> bool:
    return isinstance(member, list) or (isinstance(member, dict) and bool(_SPAN_KEYS & set(member)))


def _structure(cell: str) -> object:
    """JSON, or a list as pandas writes it to CSV."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
