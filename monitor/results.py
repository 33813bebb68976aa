"""What `check`, `replay` and `status` found, as JSON, as DataFrames and in a notebook."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any, Self

from monitor import pipeline
from monitor.campaign import Campaign
from monitor.figures import Figures, compute_figures
from monitor.findings import Finding
from monitor.wording import counted

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]

_NO_AGREEMENT: Record = {"alpha": None, "alpha_present": None, "pairs": [], "anchor_pairs": []}
_ROWS_DISPLAYED = 30


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One look at a campaign. Its tables are DataFrames; `to_dict()` is what `--json` prints."""

    campaign: Campaign
    figures: tuple[Figures, ...]  # one for each question

    @classmethod
    def of(cls, unjudged: Campaign, *, every: int | None = None) -> Self:
        """Call it while the campaign's store is open."""
        window = unjudged.settings.window
        # numpy lets go of the interpreter lock, so the figures can be worked out beside the rules.
        with ThreadPoolExecutor(1) as beside:
            figures = beside.map(lambda each: compute_figures(each, window), unjudged.questions)
            return cls(pipeline.judged(unjudged, every=every), tuple(figures))

    @cached_property
    def findings(self) -> list[Finding]:
        """One for each rule and subject: its latest episode, dated from its first."""
        latest: dict[tuple[str, str | None, str], Finding] = {}
        for episode in self.campaign.findings:
            key = episode.rule, episode.question, episode.subject
            first = latest.get(key, episode)
            latest[key] = replace(episode, onset=first.onset, fired=first.fired)
        return list(latest.values())

    def ratings_after(self, finding: Finding) -> int:
        """How many ratings were still to come when it fired."""
        return self._ratings_by_question[finding.question] - finding.fired.rating

    def to_dict(self) -> Record:
        documents = [each.to_dict() for each in self.figures]
        agreement = [each["agreement"] for each in documents] or [_NO_AGREEMENT]
        return {
            **asdict(self.campaign.ledger),
            "inferred": list(self.campaign.inferred),
            "rates": [row for each in documents for row in each["rates"]],
            "rater_rates": [row for each in documents for row in each["rater_rates"]],
            "agreement": agreement if len(agreement) > 1 else agreement[0],
            "alerts": [self._alert(finding) for finding in self.findings],
            "verdicts": [asdict(verdict) for verdict in self.campaign.verdicts],
            "rejections": [asdict(rejection) for rejection in self.campaign.rejections],
        }

    @property
    def rates(self) -> "pd.DataFrame":
        """By rater and task type, and by rater and group of types."""
        return _frame(self._document["rates"], ["rater", "task_type", "n", "rate"])

    @property
    def agreement(self) -> "pd.DataFrame":
        """A row over all shared items, one for the anchors, and one for each task type."""
        rows = []
        for whole in self._agreements:
            rows.append({"scope": "all", **whole})
            rows += [{"scope": "anchors", **whole["anchors"]}] if whole.get("anchors") else []
            rows += [{"scope": "task type", **row} for row in whole.get("by_task_type", [])]
        nested = ["anchors", "anchor_pairs", "by_task_type", "pairs"]
        return _frame(rows, []).drop(columns=nested, errors="ignore")

    @property
    def pairs(self) -> "pd.DataFrame":
        return self._pairs("pairs")

    @property
    def anchor_pairs(self) -> "pd.DataFrame":
        return self._pairs("anchor_pairs")

    @property
    def alerts(self) -> "pd.DataFrame":
        columns = ["rule", "kind", "raters", "task_types", "summary", "at_rating", "ratings_after"]
        return _frame([self._alert(finding) for finding in self.findings], columns)

    @property
    def verdicts(self) -> "pd.DataFrame":
        """For each rater: breach, clear, or not enough evidence."""
        return _frame(self._document["verdicts"], ["rater", "ratings", "verdict", "reason"])

    @property
    def rejections(self) -> "pd.DataFrame":
        return _frame(self._document["rejections"], ["source", "line", "reason"])

    def __repr__(self) -> str:
        return f"<{self.campaign.ledger.headline}; {counted(len(self.findings), 'alert')}>"

    def _repr_html_(self) -> str:
        tables = {
            "Alerts": self.alerts[["kind", "raters", "summary", "at_rating"]],
            "Rates": self.rates,
            "Pairs of raters": self.pairs,
        }
        return f"<p><strong>{escape(self.campaign.ledger.headline)}</strong></p>" + "".join(
            f"<h4>{title}</h4>"
            + table.to_html(index=False, max_rows=_ROWS_DISPLAYED, float_format="{:.3f}".format)
            for title, table in tables.items()
            if len(table)
        )

    @cached_property
    def _document(self) -> Record:
        return self.to_dict()

    @cached_property
    def _ratings_by_question(self) -> dict[str | None, int]:
        questions = self.campaign.questions
        return {each.codebook.question: int((~each.superseded).sum()) for each in questions}

    @property
    def _agreements(self) -> list[Record]:
        agreement = self._document["agreement"]
        return agreement if isinstance(agreement, list) else [agreement]

    def _pairs(self, name: str) -> "pd.DataFrame":
        rows = [pair for each in self._agreements for pair in each[name]]
        return _frame(rows, ["a", "b", "n", "kappa"])

    def _alert(self, finding: Finding) -> Record:
        return {**finding.to_dict(), "ratings_after": self.ratings_after(finding)}


def _frame(rows: Sequence[Record], columns_if_empty: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(rows, columns=None if rows else list(columns_if_empty))
