"""An audit's result, as JSON and as tables."""

from dataclasses import asdict, dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, get_args

from monitor.auditing import labels
from monitor.auditing.conclusions import conclude
from monitor.auditing.question import QuestionAudit
from monitor.auditing.statement import state_quality
from monitor.campaign import Ledger
from monitor.stats.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]

_DIGITS = 6
_NO_BASELINE = {**dict.fromkeys(("balanced_accuracy", "tpr", "tnr", "accuracy")), "n": 0}


@dataclass(frozen=True)
class Audit:
    """How far a campaign's labels can be trusted."""

    ledger: Ledger
    inferred: tuple[str, ...]
    questions: tuple[QuestionAudit, ...]
    label_tables: tuple[tuple[str | None, "pd.DataFrame"], ...] = field(repr=False)

    @property
    def headlines(self) -> tuple[str, ...]:
        return tuple(
            f"{found.question}: {line}" if len(self.questions) > 1 else line
            for found in self.questions
            for line in _headlines(found)
        )

    @property
    def statement(self) -> str:
        """Markdown for a dataset card. It names no rater."""
        return "\n\n".join(map(state_quality, self.questions))

    @cached_property
    def labels(self) -> "pd.DataFrame":
        """A row for each item: the majority, the adjusted label and each rater's own."""
        return labels.join(self.label_tables)

    @cached_property
    def tables(self) -> dict[str, "pd.DataFrame"]:
        """leaks, agreement, causes, raters, severities, categories, breakdowns and models."""
        import pandas as pd

        rows: dict[str, list[Record]] = {}
        for found in self.questions:
            question = {"question": found.question} if found.question else {}
            for name, records in _tables(found).items():
                rows.setdefault(name, []).extend(question | record for record in records)
        return {name: pd.DataFrame(records) for name, records in rows.items()}

    def to_dict(self) -> Record:
        """The first question's figures are at the top, and with several, all are in `questions`."""
        documents = [_document(found) for found in self.questions]
        return {
            **(documents[0] if documents else {"baseline": _NO_BASELINE}),
            **asdict(self.ledger),
            "inferred": list(self.inferred),
            "headlines": list(self.headlines),
            "statement": self.statement,
            **({"questions": documents} if len(documents) > 1 else {}),
        }


def _headlines(found: QuestionAudit) -> list[str]:
    return [f"{each.claim} {each.evidence}" for each in conclude(found)]


def _document(found: QuestionAudit) -> Record:
    causes = found.causes
    return {
        "question": found.question,
        "baseline": _plain(found.baseline),
        "leaks": _plain(found.leaks),
        "agreement": {
            "alpha_on": found.alpha_on,
            "pooled": _plain(found.pooled),
            "by_task_type": _plain(found.task_types),
            "by_group": _plain(found.groups),
        },
        "disagreement": _plain(causes),
        "rater_model": {
            "not_applicable": found.why_no_model,
            "rate_of": found.rate_of,
            "raters": _plain(found.raters),
            "by_task_type": _plain(found.severities),
        },
        "adjusted_labels": _plain(found.adjustment),
        "masks": _plain(found.masks),
        "breakdowns": _plain(dict(found.breakdowns)),
        "models": _plain(found.models),
        "headlines": _headlines(found),
    }


def _tables(found: QuestionAudit) -> dict[str, list[Record]]:
    causes, masks = found.causes, found.masks
    return {
        "leaks": _plain((found.baseline, *found.leaks)),
        "agreement": _plain((found.pooled, *found.task_types, *found.groups)),
        "causes": _plain((causes.overall, *causes.by_task_type) if causes else ()),
        "raters": _plain(found.raters),
        "severities": _plain(found.severities),
        "categories": _plain(masks.categories if masks else ()),
        "breakdowns": [
            {"column": column, **_plain(row)} for column, rows in found.breakdowns for row in rows
        ],
        "models": [
            {"model": each.model, "by": by, **_plain(row)}
            for each in found.models
            for by, rows in {"all": [each.overall], **each.within, "rater": each.by_rater}.items()
            for row in rows
        ],
    }


def _plain(value: Any) -> Any:
    """JSON's own types. An estimate `x` becomes `x`, `x_low` and `x_high`."""
    if isinstance(value, float):
        return round(value, _DIGITS) + 0.0
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if not is_dataclass(value):
        return value
    record: Record = {}
    for each in fields(value):
        held = getattr(value, each.name)
        if Estimate in get_args(each.type):
            figures = (held.value, held.low, held.high) if held else (None,) * 3
            names = (each.name, f"{each.name}_low", f"{each.name}_high")
            record |= dict(zip(names, _plain(figures), strict=True))
        else:
            record[each.name] = _plain(held)
    return record
