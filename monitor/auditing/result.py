"""An audit's result, as JSON, as DataFrames and in a notebook."""

from dataclasses import asdict, dataclass
from html import escape
from typing import TYPE_CHECKING

from monitor.auditing.question import QuestionAudit
from monitor.auditing.records import document, table_rows
from monitor.auditing.words import conclude, exhibits, state_quality
from monitor.campaign import Ledger
from monitor.figures.records import Record

if TYPE_CHECKING:
    import pandas as pd

_NO_BASELINE = {**dict.fromkeys(("balanced_accuracy", "tpr", "tnr", "accuracy")), "n": 0}
_ROWS_DISPLAYED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """How far a campaign's labels can be trusted. `to_dict()` is what `--json` prints."""

    ledger: Ledger
    inferred: tuple[str, ...]
    questions: tuple[QuestionAudit, ...]
    label_rows: "pd.DataFrame | None" = None  # None where they were left in the store

    @property
    def headlines(self) -> tuple[str, ...]:
        return tuple(
            f"{found.question}: {each}" if len(self.questions) > 1 else str(each)
            for found in self.questions
            for each in conclude(found)
        )

    @property
    def statement(self) -> str:
        """Markdown for a dataset card. It names no rater."""
        return "\n\n".join(map(state_quality, self.questions))

    @property
    def labels(self) -> "pd.DataFrame":
        """A row for each item: the majority, the adjusted label and each rater's own."""
        assert self.label_rows is not None
        return self.label_rows

    @property
    def leaks(self) -> "pd.DataFrame":
        """The baseline, and then each other column that was tested."""
        return self._table("leaks")

    @property
    def agreement(self) -> "pd.DataFrame":
        return self._table("agreement")

    @property
    def causes(self) -> "pd.DataFrame":
        return self._table("causes")

    @property
    def raters(self) -> "pd.DataFrame":
        return self._table("raters")

    @property
    def severities(self) -> "pd.DataFrame":
        return self._table("severities")

    @property
    def categories(self) -> "pd.DataFrame":
        return self._table("categories")

    @property
    def breakdowns(self) -> "pd.DataFrame":
        return self._table("breakdowns")

    @property
    def models(self) -> "pd.DataFrame":
        return self._table("models")

    def to_dict(self) -> Record:
        """The first question's figures are at the top, and with several, all are in `questions`."""
        documents = [document(found) for found in self.questions]
        return {
            **asdict(self.ledger),
            "inferred": list(self.inferred),
            **(documents[0] if documents else {"baseline": dict(_NO_BASELINE)}),
            "headlines": list(self.headlines),
            "statement": self.statement,
            **({"questions": documents} if len(documents) > 1 else {}),
        }

    def __repr__(self) -> str:
        return "\n".join([f"<Audit of {self.ledger.headline}>", *self.headlines])

    def _repr_html_(self) -> str:
        import pandas as pd

        parts = [f"<p><strong>{escape(self.ledger.headline)}</strong></p>"]
        parts += [f"<p>{escape(line)}</p>" for line in self.headlines]
        for exhibit in exhibits(self.questions[0]) if len(self.questions) == 1 else ():
            table = pd.DataFrame(exhibit.ends(_ROWS_DISPLAYED).cells, columns=exhibit.headings)
            parts += [f"<h4>{escape(exhibit.title)}</h4>", table.to_html(index=False)]
        return "".join(parts)

    def _table(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(
            ({"question": found.question} if found.question else {}) | row
            for found in self.questions
            for row in table_rows(found)[name]
        )
