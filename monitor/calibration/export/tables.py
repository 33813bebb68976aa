"""A campaign's tables, for export. Call these while its store is open."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from monitor.calibration.effects.before_after import campaign_effects
from monitor.calibration.export.query import Table
from monitor.calibration.export.redo import rows_to_redo
from monitor.calibration.gate.readiness import calibrate
from monitor.calibration.history import History
from monitor.calibration.listings import list_ratings, with_keys
from monitor.campaign import Campaign
from monitor.figures import compute_figures, records
from monitor.figures.rates import compute_rates
from monitor.findings import Finding
from monitor.ratings import Ratings
from monitor.stats.agreement_pairs import Pairs


def redo_table(campaign: Campaign, findings: Sequence[Finding]) -> Table:
    """The ratings that the findings put in doubt, each with the first rule that does."""

    def redo(ratings: Ratings) -> pd.DataFrame:
        own = [each for each in findings if each.question == ratings.codebook.question]
        cause = np.full(len(ratings), -1, dtype=np.int32)
        for index in reversed(range(len(own))):
            cause[rows_to_redo(ratings, own[index])] = index
        rules = np.array([each.rule for each in own], dtype=object)
        return list_ratings(ratings[cause >= 0], rule=rules[cause[cause >= 0]])

    return _listing(campaign, redo)


def _ratings(campaign: Campaign, _: History) -> Table:
    return _listing(campaign, lambda each: list_ratings(each.standing))


def _superseded(campaign: Campaign, _: History) -> Table:
    return _listing(campaign, lambda each: list_ratings(each[each.superseded]))


def _rejected(campaign: Campaign, _: History) -> pd.DataFrame:
    table = _frame(map(asdict, campaign.rejections), ["source", "line", "reason"])
    return table.astype({"line": "Int64"})


def _rates(campaign: Campaign, _: History) -> pd.DataFrame:
    """A row with no task type covers all the rater's work."""

    def rates(ratings: Ratings) -> pd.DataFrame:
        found = compute_rates(ratings, campaign.settings.window)
        blanks = {"rater": None, "task_type": None, "group": False}
        return _frame(blanks | records.rate(each, ratings.codebook) for each in found)

    return _by_question(campaign, rates, ("rater", "task_type", "n", "rate"))


def _agreement(campaign: Campaign, _: History) -> pd.DataFrame:
    def agreement(ratings: Ratings) -> pd.DataFrame:
        figures = compute_figures(ratings, campaign.settings.window)
        scopes = [
            ("all", None, figures.agreement),
            ("anchors", None, figures.anchor_agreement),
            *(("task type", name, each) for name, each in figures.by_task_type.items()),
        ]
        return pd.DataFrame(
            {"scope": scope, "task_type": name, **records.agreement(found, ratings.codebook)}
            for scope, name, found in scopes
            if found
        )

    return _by_question(campaign, agreement, ("scope", "task_type", "shared_items", "alpha"))


def _pairs(campaign: Campaign, _: History) -> pd.DataFrame:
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


def _calibration(campaign: Campaign, history: History) -> pd.DataFrame:
    def verdicts(ratings: Ratings) -> pd.DataFrame:
        found = calibrate(ratings, campaign.settings.calibration, history.notes)
        return _frame((each.to_dict() for each in found), ["question"]).drop(columns="question")

    return _by_question(campaign, verdicts, ("rater", "verdict", "reason"))


def _verdicts(campaign: Campaign, _: History) -> pd.DataFrame:
    return _frame(map(asdict, campaign.verdicts), ["rater", "ratings", "verdict", "reason"])


def _alerts(campaign: Campaign, history: History) -> pd.DataFrame:
    """A stored campaign's alerts, with what was done about them; or else a log's findings."""
    rows = [each.to_dict() for each in history.alerts or campaign.findings]
    return _frame(rows, ["rule", "kind", "raters", "task_types", "summary"])


def _notes(campaign: Campaign, history: History) -> pd.DataFrame:
    """A row for each verdict on each note."""
    rows = (
        note.to_dict() | verdict
        for note, effects in campaign_effects(campaign, history.notes)
        for verdict in [effect.to_dict() for effect in effects] or [{}]
    )
    return _frame(rows, ["id", "kind", "time", "raters", "text"])


TABLES: dict[str, Callable[[Campaign, History], Table]] = {
    "ratings": _ratings,
    "superseded": _superseded,
    "rejected": _rejected,
    "rates": _rates,
    "agreement": _agreement,
    "pairs": _pairs,
    "calibration": _calibration,
    "verdicts": _verdicts,
    "alerts": _alerts,
    "notes": _notes,
}
NEED_THE_RULES = ("verdicts", "alerts", "notes", "redo")


def _listing(campaign: Campaign, tabulate: Callable[[Ratings], pd.DataFrame]) -> Table:
    frame = _by_question(campaign, tabulate, ("rater", "task_type", "label"))
    codebooks = [ratings.codebook for ratings in campaign.questions]
    return with_keys(frame, codebooks) if codebooks else frame


def _by_question(
    campaign: Campaign, tabulate: Callable[[Ratings], pd.DataFrame], columns_if_empty: Sequence[str]
) -> pd.DataFrame:
    tables = []
    for ratings in campaign.questions:
        table = tabulate(ratings)
        if ratings.codebook.question is not None:
            table = table.drop(columns="question", errors="ignore")
            table.insert(0, "question", ratings.codebook.question)
        tables.append(table)
    return pd.concat(tables, ignore_index=True) if tables else _frame([], columns_if_empty)


def _frame(rows: Iterable[dict[str, Any]], columns_if_empty: Sequence[str] = ()) -> pd.DataFrame:
    """Lists become text, and nested figures get a column each, such as `shares.cat`."""
    flat = [
        {name: ", ".join(cell) if isinstance(cell, list) else cell for name, cell in row.items()}
        for row in rows
    ]
    if not flat:
        return pd.DataFrame(columns=list(columns_if_empty))
    return pd.json_normalize(flat)
