"""The answers in which a rater stands against most of their colleagues."""

from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np

from monitor.calibration.panel import Yardstick, peers_answer
from monitor.ratings import Ints, Ratings
from monitor.reports.media import Item, describe_items
from monitor.stats.codes import combined, later_in_group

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
    codebook, yardstick = ratings.codebook, Yardstick.of(ratings.codebook.scale)
    own = yardstick.classes[ratings.label]
    theirs, agreeing, colleagues = _opposition(ratings.item, own)
    margin = 2 * agreeing - colleagues
    rows = np.flatnonzero((theirs != own) & (margin > 0))
    habit = combined(ratings.rater[rows], own[rows])
    rows = rows[np.lexsort((np.bincount(habit)[habit], margin[rows]))]
    rows = rows[later_in_group(ratings.rater[rows]) < MAX_REVISITS][::-1]

    items = describe_items(codebook.items, ratings.item[rows], media_url)
    revisits: list[list[Revisit]] = [[] for _ in codebook.raters]
    for row, item in zip(rows, items, strict=True):
        revisits[ratings.rater[row]].append(
            Revisit(
                item=item,
                task_type=codebook.task_types[ratings.task_type[row]],
                own_answer=codebook.scale.labels[ratings.label[row]],
                their_answer=yardstick.class_names[theirs[row]],
                agreeing=int(agreeing[row]),
                colleagues=int(colleagues[row]),
            )
        )
    return revisits


def _opposition(item: Ints, answer: Ints) -> tuple[Ints, Ints, Ints]:
    """For each rating: the colleagues' commonest answer, how many gave it, and how many rated."""
    theirs = peers_answer(item, answer, np.ones(len(item), dtype=bool))
    # Coded together, so that an item and an answer get one code in both. A tie, -1, gets no votes.
    given, leading = np.split(combined(np.tile(item, 2), np.append(answer, theirs) + 1), 2)
    votes = np.bincount(given, minlength=leading.max() + 1)[leading]
    return theirs, votes - (theirs == answer), np.bincount(item)[item] - 1
