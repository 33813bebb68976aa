"""Finding each model's numbers in a table of scores, however the table is laid out."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from monitor.errors import MonitorError
from monitor.ratings import Floats, Scale
from monitor.scales import infer_scale, label_key, name_key
from monitor.sources.table import column_key

Table = Mapping[str, Sequence[str | None]]

SCORE, MODEL = "score", "model"

_NO_SCORE = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
_ROW_NUMBER = re.compile(r"|#|id|idx|index|row|column\d+|unnamed:\d+|_*indexlevel\d+")


def find_column(table: Table, name: str) -> str | None:
    return next((each for each in table if column_key(each) == column_key(name)), None)


def unpivoted(table: Table, part: str, values: Sequence[str]) -> Table:
    """A table with a column for each of a part's values, such as each emotion, as rows."""
    wanted = set(map(name_key, values))
    spread = [name for name in table if name_key(name) in wanted]
    if len(spread) < 2:
        return table
    rows = len(table[spread[0]])
    return {
        **{name: list(cells) * len(spread) for name, cells in table.items() if name not in spread},
        part: [name for name in spread for _ in range(rows)],
        SCORE: [cell for name in spread for cell in table[name]],
    }


def read_scores(table: Table, of_items: Collection[str], scale: Scale) -> dict[str, Floats]:
    """By model, a number for each row. `of_items` are the columns that describe the item."""
    describing = set(map(column_key, of_items))
    model_column = find_column(table, MODEL)
    others = [
        name
        for name in table
        if column_key(name) not in describing | {MODEL}
        and not _ROW_NUMBER.fullmatch(column_key(name))
    ]
    named = [name for name in others if column_key(name) == SCORE]
    found = {
        name: numbers
        for name in named or others
        if (numbers := _numbers(name, table[name])) is not None
    } or {
        name: numbers
        for name in named or others
        if (numbers := _predictions(table[name], scale)) is not None
    }
    if not found:
        raise MonitorError("The scores need a column of numbers that are higher for present.")
    if not model_column or MODEL in describing:
        return found
    owner = np.array([cell or "" for cell in table[model_column]], dtype=object)
    return {
        model if len(found) == 1 else f"{model} {name}": np.where(owner == model, numbers, np.nan)
        for model in sorted(set(owner) - {""})
        for name, numbers in found.items()
    }


def _numbers(name: str, cells: Sequence[str | None]) -> Floats | None:
    """None for a column of text. A few words among numbers are a mistake."""
    numbers = np.array([_number(cell or "") for cell in cells])
    blank = np.flatnonzero(np.isnan(numbers)).tolist()
    odd = [cell for row in blank if (cell := cells[row] or "").lower() not in _NO_SCORE]
    if len(odd) >= len(cells) - len(blank):
        return None
    if odd:
        raise MonitorError(f"The score {odd[0]!r} in {name} is not a number. Fix or clear it.")
    return numbers.clip(-1e300, 1e300)  # the logarithm of 0 is a score too


def _number(text: str) -> float:
    """As a spreadsheet may save it: 0,73 or 73% or 1,234.5."""
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    is_grouped = text.rfind(".") > text.rfind(",")
    text = text.replace(",", "") if is_grouped else text.replace(".", "").replace(",", ".")
    try:
        return float(text[:-1]) / 100 if text.endswith("%") else float(text)
    except ValueError:
        return np.nan


def _predictions(cells: Sequence[str | None], scale: Scale) -> Floats | None:
    """1 for present and 0 for absent, from the log's own labels or any usual yes and no."""
    words = {cell for cell in cells if cell}
    for each in (scale, infer_scale(dict.fromkeys(words, 1))) if words else ():
        meaning = dict(zip(map(label_key, each.labels), each.present or (), strict=False))
        if all(label_key(word) in meaning for word in words):
            value = {word: float(meaning[label_key(word)]) for word in words}
            return np.array([value.get(cell or "", np.nan) for cell in cells])
    return None
