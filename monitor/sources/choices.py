"""Multi-label answers -> one present-or-absent question for each label."""

import ast
import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from monitor.errors import MonitorError
from monitor.sources.receipts import Receipts
from monitor.sources.table import Database, cell_text, tidy

MAX_CHOICES = 200
MAX_DISTINCT_ANSWERS = 100_000

Choices = dict[str, list[str]]  # by question, which is "" where it has no name

_IS_STRUCTURED = "problem IS NULL AND (prefix({0}, '[') OR prefix({0}, '{{'))"
_CREATE_OFFERED = "CREATE TEMP TABLE IF NOT EXISTS offered (choices VARCHAR)"
_SPAN_KEYS = {"start", "end", "start_offset", "x", "y", "width", "points", "rle", "left"}


def merged(*known: Mapping[str, Sequence[str]]) -> Choices:
    """Every label once, whatever its letter case."""
    union: dict[str, dict[str, str]] = {}
    for choices in known:
        for question, labels in choices.items():
            for label in labels:
                union.setdefault(question, {}).setdefault(label.lower(), label)
    return {question: sorted(labels.values()) for question, labels in union.items()}


def offer_choices(database: Database, choices: Sequence[tuple[str, Sequence[str]]]) -> None:
    """Note the labels that a source says it offers, ticked or not."""
    if choices:
        database.execute(_CREATE_OFFERED)
        database.execute("INSERT INTO offered VALUES (?)", [json.dumps(dict(choices))])


def expand_choices(receipts: Receipts, known: Choices) -> Choices:
    """Rewrite the staged answers that are lists. Returns the labels known from now on."""
    database = receipts.database
    if not receipts.deliveries:
        return known
    offers = database.execute(f"{_CREATE_OFFERED}; DELETE FROM offered RETURNING *").fetchall()
    known = merged(known, *(json.loads(offer) for (offer,) in offers))
    cells = database.execute(f"""
        SELECT coalesce(question, ''), label FROM staged WHERE {_IS_STRUCTURED.format("label")}
        UNION SELECT coalesce(question, ''), gold FROM staged WHERE {_IS_STRUCTURED.format("gold")}
        LIMIT {MAX_DISTINCT_ANSWERS}
    """).fetchall()
    answers = {cell: _parsed(cell) for _, cell in cells}
    if singles := {
        cell: one for cell, one in answers.items() if isinstance(one, str) and one != cell
    }:
        database.execute(
            f"UPDATE staged SET label = news.value FROM {_pairs('VARCHAR')} WHERE label = news.key",
            [_entries(singles)],
        )
    questions = sorted({*known, *(name for name, cell in cells if isinstance(answers[cell], list))})
    if not questions:
        return {}
    in_question = "problem IS NULL AND list_contains(?, coalesce(question, ''))"
    cells = database.execute(
        f"""SELECT DISTINCT coalesce(question, ''), unnest([label, gold]) AS cell FROM staged
            WHERE {in_question} ORDER BY ALL LIMIT {MAX_DISTINCT_ANSWERS}""",
        [questions],
    ).fetchall()
    ticked = {cell: _as_list(_parsed(cell)) for _, cell in cells if cell}
    choices = merged(known, *({name: ticked[cell]} for name, cell in cells if cell))
    if len(cells) == MAX_DISTINCT_ANSWERS or any(len(c) > MAX_CHOICES for c in choices.values()):
        raise MonitorError(
            f"A multi-label question has more than {MAX_CHOICES} labels or "
            f"{MAX_DISTINCT_ANSWERS:,} combinations, which is the limit. Check --label."
        )
    [(last,)] = database.execute("SELECT coalesce(max(rowid), -1) FROM staged").fetchall()
    _insert_expanded(database, ticked, choices)
    database.execute(f"DELETE FROM staged WHERE rowid <= {last} AND {in_question}", [list(choices)])
    return choices


def _insert_expanded(database: Database, ticked: Mapping[str, list[str]], choices: Choices) -> None:
    def verdict(labels: str) -> str:
        return f"CASE list_contains({labels}, lower(choice)) WHEN true THEN 'present' WHEN false THEN 'absent' END"

    lowered = {cell: [label.lower() for label in labels] for cell, labels in ticked.items()}
    database.execute(
        f"""
        INSERT INTO staged
        WITH ticked AS (FROM {_pairs("VARCHAR[]")}),
             offered AS (SELECT key, unnest(value) AS choice FROM {_pairs("VARCHAR[]")})
        SELECT staged.* REPLACE (
            concat_ws(': ', question, choice) AS question,
            {verdict("given.value")} AS label, {verdict("known.value")} AS gold)
        FROM staged
        JOIN offered ON offered.key = coalesce(question, '')
        LEFT JOIN ticked AS given ON given.key = label
        LEFT JOIN ticked AS known ON known.key = gold
        WHERE problem IS NULL
        """,
        [_entries(lowered), _entries(choices)],
    )


def _pairs(kind: str) -> str:
    shape = json.dumps([{"key": "VARCHAR", "value": kind}])
    return f"(SELECT unnest(from_json(?, '{shape}'), max_depth := 2)) AS news"


def _entries(mapping: Mapping[str, Any]) -> str:
    entries = [{"key": key, "value": value} for key, value in mapping.items()]
    return json.dumps(entries, ensure_ascii=False).encode(errors="replace").decode()


def _as_list(answer: str | list[str]) -> list[str]:
    return [answer] if isinstance(answer, str) else answer


def _parsed(cell: str) -> str | list[str]:
    """The labels in a list, the one label in a wrapper, or else the text as it is."""
    value = _structure(cell) if cell.startswith(("[", "{")) else None
    if isinstance(value, dict) and isinstance(value.get("choices"), list):
        value = value["choices"]
    if not isinstance(value, list):
        return cell
    if any(
        isinstance(each, list) or (isinstance(each, dict) and _SPAN_KEYS & set(each))
        for each in value
    ):
        raise MonitorError(
            f"Answers such as {cell[:60]!r} mark spans or regions, which cannot be compared here. "
            "Name a column of choices or ratings with --label."
        )
    if len(value) == 1 and isinstance(value[0], dict) and len(value[0]) == 1:
        # Label Studio's CSV has [{"rating": 4}].
        return cell_text(*value[0].values()) or cell
    if any(isinstance(each, dict) for each in value):
        return cell
    return [label for each in value if (label := tidy(cell_text(each) or ""))]


def _structure(cell: str) -> object:
    """JSON, or a list as pandas writes it to CSV."""
    for parse in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):
                return parse(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    return None
