"""Prevalence and agreement within a set of items: a task type, a category, a licence."""

from dataclasses import dataclass

import numpy as np

from monitor.auditing.votes import Votes
from monitor.ratings import Bools, Categories, Floats, Ints, name_codes
from monitor.stats.agreement import agreement_by_group
from monitor.stats.by_item import by_item
from monitor.stats.intervals import Estimate, ratio
from monitor.stats.reliability import main_alpha


@dataclass(frozen=True)
class Slice:
    """Alpha and unanimity are on present or not, where labels have that meaning."""

    name: str
    items: int
    shared_items: int  # with two or more ratings
    prevalence: float | None  # the share of ratings that say present
    unanimity: float | None  # of the shared items
    opposite_ends: float | None  # the shared items that got both the lowest and the highest label
    alpha: Estimate | None
    alpha_ordinal: Estimate | None


def measure(votes: Votes, column: Categories) -> tuple[Slice, ...]:
    """A slice for each of the column's values. An item coded -1 is in none."""
    ratings, groups = votes.ratings, len(column.names)
    if not groups:
        return ()

    def total(of_items: Ints | Bools) -> Floats:
        return np.bincount(column.codes + 1, of_items, groups + 1)[1:].astype(float)

    def shares(part: Ints | Bools | None, out_of: Floats) -> list[float | None]:
        found = np.full(groups, np.nan) if part is None else ratio(total(part), out_of)
        return [None if np.isnan(share) else share for share in found.tolist()]

    items, shared = total(votes.size > 0), total(votes.shared)
    prevalence = shares(votes.for_present, total(votes.size))
    unanimity = shares(votes.shared & (votes.support == votes.size), shared)
    opposite_ends = shares(votes.has_both_ends, shared)
    found = agreement_by_group(by_item(ratings, column.codes[votes.item_of_rating], groups))
    return tuple(
        Slice(
            name=name,
            items=int(items[at]),
            shared_items=int(shared[at]),
            prevalence=prevalence[at],
            unanimity=unanimity[at],
            opposite_ends=opposite_ends[at],
            alpha=main_alpha(found[at], ratings.codebook.scale),
            alpha_ordinal=found[at].alpha_ordinal,
        )
        for at, name in enumerate(column.names)
    )


def whole(votes: Votes) -> Categories:
    """A column that has every item in one slice."""
    return Categories(np.zeros(len(votes.items), dtype=np.int32), ("all",))


def named_groups(votes: Votes) -> list[Categories]:
    """A one-valued column for each declared group of task types, since groups may overlap."""
    codebook, types = votes.ratings.codebook, votes.task_types
    members = {
        group: name_codes(types.names, [codebook.task_types[code] for code in codes])
        for group, codes in codebook.groups.items()
    }
    return [
        Categories(np.where(np.isin(types.codes, codes), 0, -1), (group,))
        for group, codes in members.items()
        if codes
    ]
