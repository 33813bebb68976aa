"""One question's audit in JSON's own types: as a document, and as the rows of tables."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args

from monitor.auditing.question import QuestionAudit
from monitor.auditing.words import conclude
from monitor.figures.records import Record, flat
from monitor.stats.intervals import Estimate

_DIGITS = 6


def document(found: QuestionAudit) -> Record:
    record: Record = _plain(
        {
            "question": found.question,
            "baseline": found.baseline,
            "leaks": found.leaks,
            "agreement": {
                "alpha_on": found.alpha_on,
                "pooled": found.pooled,
                "by_task_type": found.task_types,
                "by_group": found.groups,
            },
            "disagreement": found.causes,
            "rater_model": {
                "not_applicable": found.why_no_split,
                "thresholds_differ": found.thresholds_differ,
                "raters": found.raters,
                "severities": found.severities,
            },
            "adjusted_labels": found.adjustment,
            "masks": found.masks,
            "breakdowns": found.breakdowns,
            "models": found.models,
            "headlines": tuple(map(str, conclude(found))),
        }
    )
    return record


def table_rows(found: QuestionAudit) -> dict[str, list[Record]]:
    causes, masks = found.causes, found.masks
    return {
        "leaks": _plain((found.baseline, *found.leaks)),
        "agreement": _plain((found.pooled, *_if_several(found.task_types), *found.groups)),
        "causes": _plain((causes.overall, *_if_several(causes.by_task_type)) if causes else ()),
        "raters": _plain(found.raters),
        "severities": _plain(found.severities),
        "categories": _plain(masks.categories if masks else ()),
        "breakdowns": [
            {"column": column, **_plain(row)}
            for column, rows in found.breakdowns.items()
            for row in rows
        ],
        "models": [
            {"model": each.model, "by": by, **_plain(row)}
            for each in found.models
            for by, rows in [
                ("all", [each.overall]),
                *each.within.items(),
                ("task type group", each.by_group),
                ("rater", each.by_rater),
            ]
            for row in rows
        ],
    }


def _if_several(parts: tuple[Any, ...]) -> tuple[Any, ...]:
    return parts if len(parts) > 1 else ()


def _plain(value: Any) -> Any:
    """An estimate `x` becomes `x`, `x_low` and `x_high`."""
    if isinstance(value, float):
        return round(value, _DIGITS) + 0.0
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if not is_dataclass(value):
        return value
    estimates = [each.name for each in fields(value) if Estimate in get_args(each.type)]
    return _plain(flat(value, *estimates))
