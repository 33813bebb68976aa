"""A campaign's tables, for export. Those with items need its store to be open."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from monitor.alerts import Alert
from monitor.calibration.effects import note_effect
from monitor.calibration.timeline import rows_to_redo
from monitor.campaign import Campaign
from monitor.figures import compute_figures, records
from monitor.figures.rates import compute_rates
from monitor.findings import Finding
from monitor.ratings import Ints, Items, Ratings
from monitor.stats.agreement_pairs import Pairs
from monitor.store.notes import Note

_RATING_COLUMNS = ("rater", "task_type", "label")


def ratings_table(campaign: Campaign, *, superseded: bool = False) -> pd.DataFrame:
    """The standing ratings, or those that were replaced, in time order."""
    return _by_question(campaign, lambda each: _rows(each[each.superseded == superseded]))


def redo_table(campaign: Campaign, findings: Sequence[Finding]) -> pd.DataFrame:
    """The ratings that the findings put in doubt."""

    def redo(ratings: Ratings) -> pd.DataFrame:
        own = (each for each in findings if each.question == ratings.codebook.question)
        rows = [np.zeros(0, dtype=np.int64), *(rows_to_redo(ratings, each) for each in own)]
        return _rows(ratings[np.unique(np.concatenate(rows))])

    return _by_question(campaign, redo)


def rejected_table(campaign: Campaign) -> pd.DataFrame:
    table = _frame(map(asdict, campaign.rejections), ["source", "line", "reason"])
    return table.astype({"line": "Int64"})


def rates_table(campaign: Campaign) -> pd.DataFrame:
    """Each label's share has a column, as `shares.LABEL`."""

    def rates(ratings: Ratings) -> pd.DataFrame:
        found = compute_rates(ratings, campaign.settings.window)
        rows = [
            records.rate(each, ratings.codebook) for each in found if each.task_type is not None
        ]
        return pd.json_normalize(rows)

    return _by_question(campaign, rates, ("rater", "task_type", "n", "rate"))


def agreement_table(campaign: Campaign) -> pd.DataFrame:
    def agreement(ratings: Ratings) -> pd.DataFrame:
        figures = compute_figures(ratings, campaign.settings.window)
        scopes = [("all", None, figures.agreement), ("anchors", None, figures.anchor_agreement)]
        scopes += [("task type", name, each) for name, each in figures.by_task_type.items()]
        return pd.DataFrame(
            {"scope": scope, "task_type": name, **records.agreement(found, ratings.codebook)}
            for scope, name, found in scopes
            if found
        )

    return _by_question(campaign, agreement, ("scope", "task_type", "shared_items", "alpha"))


def pairs_table(campaign: Campaign) -> pd.DataFrame:
    def pairs(ratings: Ratings) -> pd.DataFrame:
        figures, codebook = compute_figures(ratings, campaign.settings.window), ratings.codebook

        def part(scope: str, found: Pairs, task_type: Any = None) -> pd.DataFrame:
            columns = records.pair_columns(found, codebook)
            return pd.DataFrame({"scope": scope, "task_type": task_type, **columns})

        parts = [part("all", figures.pairs), part("anchors", figures.anchor_pairs)]
        if len(codebook.task_types) > 1:
            within = figures.task_type_pairs
            names = np.array(codebook.task_types, dtype=object)[within.group]
            parts.append(part("task type", within, names).sort_values("task_type", kind="stable"))
        return pd.concat(parts)

    return _by_question(campaign, pairs, ("scope", "task_type", "a", "b", "n", "kappa"))


def alerts_table(alerts: Sequence[Alert], findings: Sequence[Finding]) -> pd.DataFrame:
    """A stored campaign's alerts, with what was done about them; or else a log's findings."""
    rows = [alert.to_dict() for alert in alerts] or [asdict(finding) for finding in findings]
    return _frame(rows, ["rule", "kind", "raters", "task_types", "summary"])


def notes_table(campaign: Campaign, notes: Sequence[Note]) -> pd.DataFrame:
    """A row for each verdict on each note."""
    rows = []
    for note in notes:
        effects = [
            effect.to_dict()
            for ratings in campaign.questions
            for effect in note_effect(ratings, note, campaign.findings, notes)
        ]
        rows += [note.to_dict() | effect for effect in effects or [{}]]
    return _frame(rows, ["id", "kind", "time", "raters", "text"])


def item_keys(items: Items, codes: Ints) -> pd.DataFrame:
    """The columns that identify the given items."""
    columns = {name: items.column(name, codes) for name in items.key}
    return pd.DataFrame({name: _text(each.codes, each.names) for name, each in columns.items()})


def _rows(ratings: Ratings) -> pd.DataFrame:
    codebook, time, gold = ratings.codebook, ratings.time, ratings.gold
    columns = {
        "rater": _text(ratings.rater, codebook.raters),
        "task_type": _text(ratings.task_type, codebook.task_types),
        "label": _text(ratings.label, codebook.scale.labels),
        "present": ratings.present,
        "created_at": None if time is None else pd.DatetimeIndex(time, tz="UTC"),
        "duration_s": ratings.duration,
        "clip_length_s": ratings.clip_length,
        "gold": None if gold is None else _text(gold, codebook.scale.labels),
        "anchor": ratings.anchor,
    }
    table = pd.DataFrame({name: each for name, each in columns.items() if each is not None})
    keys = item_keys(codebook.items, ratings.item)
    taken = {*columns, "question"}
    keys = keys.rename(columns=lambda name: f"item_{name}" if name.casefold() in taken else name)
    return pd.concat([table.iloc[:, :1], keys, table.iloc[:, 1:]], axis=1)


def _text(codes: Ints, names: Sequence[str]) -> "pd.Categorical":
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype="str"))


def _by_question(
    campaign: Campaign,
    tabulate: Callable[[Ratings], pd.DataFrame],
    columns_if_empty: Sequence[str] = _RATING_COLUMNS,
) -> pd.DataFrame:
    tables = []
    for ratings in campaign.questions:
        table = tabulate(ratings).drop(columns="question", errors="ignore")
        if ratings.codebook.question is not None:
            table.insert(0, "question", ratings.codebook.question)
        tables.append(table)
    return pd.concat(tables, ignore_index=True) if tables else _frame([], columns_if_empty)


def _frame(rows: Iterable[dict[str, Any]], columns_if_empty: Sequence[str]) -> pd.DataFrame:
    """Lists become text, and nested figures get a column each, such as `change.low`."""
    flat = [
        {
            name: ", ".join(cell) if isinstance(cell, list | tuple) else cell
            for name, cell in row.items()
        }
        for row in rows
    ]
    return pd.json_normalize(flat) if flat else pd.DataFrame(columns=columns_if_empty, dtype="str")
