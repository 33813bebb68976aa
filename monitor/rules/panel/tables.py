"""From a chunk's rows to counts by look, task type and rater."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Ints, Ratings
from monitor.rules.chunks import Chunk
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.contrasts import DEPTH, FRESH, HINDSIGHT, fresh_state, hindsight_state
from monitor.rules.panel.counts import (
    COMMON_ROWS,
    MOST_TASK_TYPES,
    PER_ASPECT,
    SEQUENCE_ROWS,
    aspect_rows,
    type_cells,
)

ALWAYS, NEVER = np.iinfo(np.int64).min, np.iinfo(np.int64).max


@dataclass(frozen=True)
class Tables:
    """What each look adds. The credits in hindsight are kept apart, since they can be stale."""

    fresh: Ints  # laid out as in `Counts`
    hindsight: Ints
    follows: Ints  # [look, rater]: ratings of items that a colleague had rated already


def table_shape(aspects: Aspects, task_types: int, raters: int) -> tuple[int, int, int]:
    return aspect_rows(len(aspects)).start, min(task_types, MOST_TASK_TYPES), raters


def tabulate(
    chunk: Chunk, lengths: Ints, changes: Ints, aspects: Aspects, trusted_from: Ints
) -> Tables:
    """Sum a chunk over looks of these lengths. `changes` holds each row's flips and switches, and
    `trusted_from` each rater's time from which their answers may serve as a reference."""
    rows, looks = chunk.ratings, len(lengths)
    shape = table_shape(aspects, len(rows.codebook.task_types), len(trusted_from))
    _, types, raters = shape
    fresh, hindsight = np.zeros((2, looks, *shape), np.int32)
    look = np.repeat(np.arange(looks, dtype=np.int32), lengths)
    place = (look * types + type_cells(rows.task_type)) * raters
    cell = (place + rows.rater).astype(np.intp)
    for row, each in enumerate(changes, SEQUENCE_ROWS.start):
        fresh[:, row] = np.bincount(cell, each, looks * types * raters).reshape(-1, types, raters)

    pairs = _Pairs.of(chunk, trusted_from)
    peers = pairs.count(pairs.is_trusted)
    new, is_counted = pairs.position[pairs.credited], pairs.is_trusted[pairs.credited]
    credited_cell = place.take(new) + pairs.rater[pairs.credited]
    others = peers.take(new) - is_counted
    for aspect, holds in enumerate(aspects.holds):
        hit, their_hit = holds.take(rows.label), holds.take(pairs.label)
        their_hits = pairs.count(their_hit & pairs.is_trusted)
        _enter(fresh, aspect, cell, fresh_state(peers, their_hits, hit), FRESH)
        own_hit = their_hit[pairs.credited]
        other_hits = their_hits.take(new) - (own_hit & is_counted)
        state = hindsight_state(others, other_hits, own_hit, hit.take(new))
        _enter(hindsight, aspect, credited_cell, state, HINDSIGHT)

    follower = (look * raters + rows.rater).take(chunk.earlier(1).position)
    follows = np.bincount(follower, minlength=looks * raters).reshape(-1, raters)
    return Tables(fresh, hindsight, follows)


def _enter(table: Ints, aspect: int, cell: Ints, state: Ints, entries: Floats) -> None:
    """Count the states in each cell, and fill an aspect's rows with what those add up to."""
    cells, states = table[:, 0].size, int(state.max(initial=0)) + 1
    met = np.bincount(np.multiply(state, cells, dtype=np.intp) + cell, minlength=states * cells)
    sums = entries[:states].T @ met.reshape(states, cells).astype(float)
    sums = sums.reshape(-1, *table[:, 0].shape).swapaxes(0, 1)
    table[:, COMMON_ROWS], table[:, aspect_rows(aspect)] = np.split(sums, [-PER_ASPECT], axis=1)


@dataclass(frozen=True)
class _Pairs:
    """Each position in a chunk, with each of the latest earlier answers on its item."""

    positions: int
    position: Ints
    rater: Ints
    label: Ints
    is_trusted: Bools
    credited: Ints | slice  # the pairs whose earlier rater gets a credit in hindsight

    @classmethod
    def of(cls, chunk: Chunk, trusted_from: Ints) -> Self:
        levels = [chunk.earlier(back) for back in range(1, DEPTH + 1)]
        position, row, rater, label = map(np.concatenate, zip(*levels, strict=True))
        gives_credit = _are_trusted(chunk.log, chunk.rows, chunk.ratings.rater, trusted_from)
        gives_credit[levels[-1].position] = False  # after this many answers, credits are negligible
        credited = slice(None) if gives_credit.all() else np.flatnonzero(gives_credit[position])
        is_trusted = _are_trusted(chunk.log, row, rater, trusted_from)
        return cls(len(chunk), position, rater, label, is_trusted, credited)

    def count(self, holds: Bools) -> Ints:
        """For each position, how many of its pairs this holds for."""
        counts = np.zeros(self.positions, dtype=np.int8)
        np.add.at(counts, self.position, holds.view(np.int8))
        return counts


def _are_trusted(log: Ratings, rows: Ints, raters: Ints, trusted_from: Ints) -> Bools:
    if (trusted_from == ALWAYS).all():
        return np.ones(len(rows), dtype=bool)
    stamps = ALWAYS if log.time is None else log.time.take(rows).view(np.int64)
    is_trusted: Bools = stamps >= trusted_from.take(raters)
    return is_trusted
