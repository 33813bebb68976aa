"""The answers in which a rater stands against most of their colleagues."""

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import unquote

import numpy as np

from monitor.ratings import Ints, Ratings
from monitor.reports.media import Item, describe_items
from monitor.reports.sections.disputes import Votes, sides

MAX_REVISITS = 12


@dataclass(frozen=True)
class Revisit:
    item: Item
    task_type: str
    own_answer: str
    their_answer: str
    agreeing: int  # the colleagues who gave `their_answer`
    colleagues: int

    @property
    def texts(self) -> tuple[str, ...]:
        """All that it would show from the log."""
        address = unquote(self.item.url or "")
        return self.item.name, address, self.task_type, self.own_answer, self.their_answer


@dataclass(frozen=True)
class Panel:
    """Everyone's answers on one question. It never looks at gold, so it cannot give that away."""

    ratings: Ratings
    media_url: str | None

    def revisits(self, rows: Ints) -> list[Revisit]:
        """Among one rater's rows: the most outnumbered answers, and of equals the latest."""
        own, codebook = self.ratings[rows], self.ratings.codebook
        votes = self._votes
        item = np.searchsorted(votes.items, own.item)
        cell, colleagues = self._leading_cells[item], self._sizes[item] - 1
        # A pair who differ are tied, and the later cell leads: its owner needs the earlier one.
        in_a_pair = (colleagues == 1) & (votes.answer[cell] == sides(own))
        cell = np.where(in_a_pair, votes.first_cell[item], cell)
        agreeing = votes.count[cell]
        outvoted = np.flatnonzero((votes.answer[cell] != sides(own)) & (2 * agreeing > colleagues))
        margin = (2 * agreeing - colleagues)[outvoted]
        chosen = outvoted[np.argsort(margin, kind="stable")[::-1][:MAX_REVISITS]]
        items = describe_items(codebook.items, own.item[chosen], self.media_url)
        answers = codebook.scale.labels if own.present is None else ("not present", "present")
        return [
            Revisit(
                item=described,
                task_type=codebook.task_types[own.task_type[at]],
                own_answer=codebook.scale.labels[own.label[at]],
                their_answer=answers[votes.answer[cell[at]]],
                agreeing=int(agreeing[at]),
                colleagues=int(colleagues[at]),
            )
            for at, described in zip(chosen, items, strict=True)
        ]

    @cached_property
    def _votes(self) -> Votes:
        return Votes.of(self.ratings.item, sides(self.ratings))

    @cached_property
    def _sizes(self) -> Ints:
        return self._votes.total(self._votes.count)

    @cached_property
    def _leading_cells(self) -> Ints:
        """Per item, the cell of its commonest answer."""
        cells = len(self._votes.count)
        ranked = self._votes.count * cells + np.arange(cells)
        return np.maximum.reduceat(ranked, self._votes.first_cell) % cells
