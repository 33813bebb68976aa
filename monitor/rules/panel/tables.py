"""From a chunk's rows to counts by look, task type and rater."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk
from monitor.rules.panel.aspects import Aspects
from monitor.rules.panel.contrasts import DEPTH, FRESH, HINDSIGHT, fresh_state, hindsight_state
from monitor.rules.panel.counts import (
    COMMON_ROWS,
    MOST_TASK_TYPES,
    PER_ASPECT,
    SEQUENCE_ROWS,
    Counts,
    aspect_rows,
    type_cells,
)

ALWAYS, NEVER = np.iinfo(np.int64).min, np.iinfo(np.int64).max


@dataclass(frozen=True)
class Tables:
    """What each look adds. The credits in hindsight are kept apart, since they can be stale."""

    fresh: Counts
    hindsight: Counts
    follows: Ints  # [look, rater]: ratings of items that a colleague had rated already


def table_shape(aspects: Aspects, task_types: int, raters: int) -> tuple[int, int, int]:
    return aspect_rows(len(aspects)).start, min(task_types, MOST_TASK_TYPES), raters


def tabulate(
    chunk: Chunk, lengths: Ints, changes: Ints, aspects: Aspects, trusted_from: Ints
) -> Tables:
    """Sum a chunk over looks of these lengths. `changes` holds each row's flips and switches, and
    `trusted_from` each rater's time from which their answers may serve as a reference."""
    rows, log = chunk.ratings, chunk.log
    shape = table_shape(aspects, len(log.codebook.task_types), len(trusted_from))
    _, types, raters = shape
    fresh, hindsight = np.zeros((2, len(lengths), *shape), np.int32)
    look = np.repeat(np.arange(len(lengths)), lengths)
    place = (look * types + type_cells(rows.task_type)) * raters
    cell, cells = place + rows.rater, (len(lengths), types, raters)
    sums = [np.bincount(cell, each, np.prod(cells)).reshape(cells) for each in changes]
    fresh[:, SEQUENCE_ROWS] = np.stack(sums, axis=1)

    def enter(table: Ints, aspect: int, cell: Ints, state: Ints, entries: Floats) -> None:
        states = int(state.max(initial=0)) + 1
        met = np.bincount(cell * states + state, minlength=np.prod(cells) * states)
        sums = (met.reshape(-1, states).astype(float) @ entries[:states]).reshape(*cells, -1)
        sums = np.moveaxis(sums, -1, 1)
        table[:, COMMON_ROWS], table[:, aspect_rows(aspect)] = np.split(sums, [-PER_ASPECT], axis=1)

    pairs = _Pairs.of(chunk, trusted_from)
    peers = pairs.per_row(pairs.is_trusted)
    new, is_counted = pairs.position[pairs.credited], pairs.is_trusted[pairs.credited]
    credited_cell = place.take(new) + log.rater.take(pairs.row[pairs.credited])
    others = peers.take(new) - is_counted
    their_label = log.label.take(pairs.row)
    for aspect, holds in enumerate(aspects.holds):
        hit, their_hit = holds.take(rows.label), holds.take(their_label)
        their_hits = pairs.per_row(their_hit & pairs.is_trusted)
        enter(fresh, aspect, cell, fresh_state(peers, their_hits, hit), FRESH)
        own_hit = their_hit[pairs.credited]
        other_hits = their_hits.take(new) - (own_hit & is_counted)
        state = hindsight_state(others, other_hits, own_hit, hit.take(new))
        enter(hindsight, aspect, credited_cell, state, HINDSIGHT)

    follower = (look * raters + rows.rater).take(pairs.followers)
    follows = np.bincount(follower, minlength=len(lengths) * raters).reshape(-1, raters)
    return Tables(Counts(fresh), Counts(hindsight), follows)


@dataclass(frozen=True)
class _Pairs:
    """Each position in a chunk, with each of the latest earlier rows on its item."""

    positions: int
    position: Ints
    row: Ints
    is_trusted: Bools
    credited: Ints | slice  # the pairs whose earlier rater gets a credit in hindsight
    followers: Ints

    def per_row(self, holds: Bools) -> Ints:
        return np.bincount(self.position, holds, self.positions).astype(np.int8)

    @classmethod
    def of(cls, chunk: Chunk, trusted_from: Ints) -> Self:
        nothing = np.zeros(0, dtype=np.int64)
        levels = list(chunk.earlier(DEPTH))
        levels += [(nothing, nothing)] * (DEPTH - len(levels))
        position, row = (np.concatenate(each) for each in zip(*levels, strict=True))
        gives_credit = _are_trusted(chunk, chunk.rows, trusted_from)
        gives_credit[levels[-1][0]] = False  # after this many answers, credits are negligible
        credited = slice(None) if gives_credit.all() else np.flatnonzero(gives_credit[position])
        is_trusted = _are_trusted(chunk, row, trusted_from)
        return cls(len(chunk), position, row, is_trusted, credited, levels[0][0])


def _are_trusted(chunk: Chunk, rows: Ints, trusted_from: Ints) -> Bools:
    if (trusted_from == ALWAYS).all():
        return np.ones(len(rows), dtype=bool)
    log = chunk.log
    stamps = ALWAYS if log.time is None else log.time.take(rows).view(np.int64)
    is_trusted: Bools = stamps >= trusted_from.take(log.rater.take(rows))
    return is_trusted
