"""Figures as flat records, the form that JSON, DataFrames and exports share."""

from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monitor.figures.rates import Answers, Rate
from monitor.ratings import Codebook
from monitor.stats.agreement import Agreement
from monitor.stats.agreement_pairs import Pairs
from monitor.stats.intervals import Estimate

Record = dict[str, Any]

# On a longer scale, `shares` leaves out the labels that a rater never gave.
MAX_LABELS_IN_FULL = 30

COEFFICIENTS = tuple(each.name for each in fields(Agreement) if each.default is None)


def rate(row: Rate, codebook: Codebook) -> Record:
    return {
        **_question(codebook),
        "rater": row.rater,
        **({} if row.task_type is None else {"task_type": row.task_type, "group": row.is_group}),
        **_answers(row.cumulative, codebook, prefix=""),
        **_answers(row.rolling, codebook, prefix="rolling_"),
    }


def agreement(found: Agreement, codebook: Codebook) -> Record:
    record = flat(found, *COEFFICIENTS)
    counts = {"shared_items": record.pop("items"), "shared_ratings": record.pop("ratings")}
    return _question(codebook) | counts | record


def flat(result: Any, *estimates: str) -> Record:
    """A dataclass as a record, in which each named estimate `x` is `x`, `x_low` and `x_high`."""
    record = {name: value for name, value in vars(result).items() if name not in estimates}
    for name in estimates:
        record |= _estimate(getattr(result, name), name, f"{name}_low", f"{name}_high")
    return record


def pairs(found: Pairs, codebook: Codebook) -> list[Record]:
    columns = pair_columns(found, codebook)
    values = map(_with_nulls, columns.values())
    question = _question(codebook)
    return [dict(zip(columns, row, strict=True), **question) for row in zip(*values, strict=True)]


def pair_columns(found: Pairs, codebook: Codebook) -> dict[str, NDArray[Any]]:
    """Pairs by column, with NaN where a figure is undefined."""
    names = np.array(codebook.raters, dtype=object)
    columns: dict[str, NDArray[Any]] = {"a": names[found.a], "b": names[found.b], "n": found.n}
    figures = {"agreement": found.agreement, "kappa": found.kappa}
    if codebook.scale.ordinal:
        figures["weighted_kappa"] = found.weighted_kappa
    for name, each in figures.items():
        columns |= {name: each.value, f"{name}_low": each.low, f"{name}_high": each.high}
    return columns


def _with_nulls(column: NDArray[Any]) -> list[Any]:
    cells = column.astype(object)
    if column.dtype.kind == "f":
        cells[np.isnan(column)] = None
    return list(cells)


def _question(codebook: Codebook) -> Record:
    return {} if codebook.question is None else {"question": codebook.question}


def _answers(answers: Answers, codebook: Codebook, prefix: str) -> Record:
    record = {
        f"{prefix}n": answers.n,
        f"{prefix}present": answers.present,
        **_estimate(answers.rate, f"{prefix}rate", f"{prefix}low", f"{prefix}high"),
    }
    if answers.present is None:
        labels, counts = codebook.scale.labels, answers.by_label
        shown = range(len(labels)) if len(labels) <= MAX_LABELS_IN_FULL else np.flatnonzero(counts)
        shares = [(labels[code], int(counts[code]) / answers.n) for code in shown]
        record[f"{prefix}shares"] = dict(shares if codebook.scale.ordinal else sorted(shares))
    return record


def _estimate(found: Estimate | None, value: str, low: str, high: str) -> Record:
    if found is None:
        return dict.fromkeys((value, low, high))
    return {value: found.value, low: found.low, high: found.high}
