"""The answers in which a rater stands against most of their colleagues."""

from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from monitor.ratings import Ints, Ratings
from monitor.reports.media import Item, describe_items
from monitor.reports.sections.disputes import Votes, sides
from monitor.stats.rates import later_in_group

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


def find_revisits(ratings: Ratings, media_url: str | None) -> list[list[Revisit]]:
    """By rater code: their most outnumbered answers. Gold plays no part, so none is given away.

    Of equals come first the answers that the rater is most often outvoted on, and then the latest.
    """
    codebook, side = ratings.codebook, sides(ratings)
    theirs, agreeing, colleagues = _opposition(ratings.item, side)
    margin = 2 * agreeing - colleagues
    rows = np.flatnonzero((theirs != side) & (margin > 0))
    habit = ratings.rater[rows].astype(np.int64) * len(codebook.scale.labels) + side[rows]
    rows = rows[np.lexsort((np.bincount(habit)[habit], margin[rows]))]
    rows = rows[later_in_group(ratings.rater[rows]) < MAX_REVISITS][::-1]

    answers = codebook.scale.labels if ratings.present is None else ("not present", "present")
    items = describe_items(codebook.items, ratings.item[rows], media_url)
    revisits: list[list[Revisit]] = [[] for _ in codebook.raters]
    for row, item in zip(rows, items, strict=True):
        revisits[ratings.rater[row]].append(
            Revisit(
                item=item,
                task_type=codebook.task_types[ratings.task_type[row]],
                own_answer=codebook.scale.labels[ratings.label[row]],
                their_answer=answers[theirs[row]],
                agreeing=int(agreeing[row]),
                colleagues=int(colleagues[row]),
            )
        )
    return revisits


def _opposition(item: Ints, side: Ints) -> tuple[Ints, Ints, Ints]:
    """For each rating: its item's commonest answer, how many gave it, and how many others rated."""
    votes = Votes.of(item, side)
    cells, at = len(votes.count), np.searchsorted(votes.items, item)
    leading = np.maximum.reduceat(votes.count * cells + np.arange(cells), votes.first_cell) % cells
    cell, colleagues = leading[at], votes.total(votes.count)[at] - 1
    # A pair who differ are tied, and the later cell leads: its owner needs the earlier one.
    cell = np.where((colleagues == 1) & (votes.answer[cell] == side), votes.first_cell[at], cell)
    return votes.answer[cell], votes.count[cell], colleagues
