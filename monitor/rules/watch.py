"""A sequential test for each of many subjects, which fires on evidence and ends on evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from monitor.findings import Moment
from monitor.ratings import Bools, Floats, Ints
from monitor.rules.chunks import Chunk, moment_at
from monitor.rules.memory import Memory
from monitor.rules.streams import Streams
from monitor.stats.sequential import NO_EVIDENCE, Scan, scan, start_weight, ticks

EXAMPLES = 3
NO_ITEM = -1

_FALSE_RECOVERY = 0.05  # the most that an episode's chance of ending in error can be


@dataclass(frozen=True)
class Observations:
    """What a chunk shows about its subjects, with each subject's entries in time order."""

    position: Ints  # where in the chunk each became known
    subject: Ints  # any key from 0 to 2**35: a rater, a pair, a rater and a direction
    evidence: Floats  # log likelihood ratio, fault against health
    rivals: Ints | Floats | float  # how many subjects share the budget at that point
    recovery: Floats | None = None  # the same for recovery; by default, the evidence reversed
    tallies: Sequence[NDArray[Any]] = ()  # summed from the onset, for the message
    notable: Bools | None = None  # whether the item would make a good example


@dataclass(frozen=True)
class Turn:
    """A subject's test fired, or found that the subject had recovered."""

    subject: int
    is_breach: bool
    onset: Moment
    at: Moment
    position: int  # in the chunk, of the observation at which it turned
    count: int  # observations from the onset on
    tallies: tuple[float, ...]
    examples: tuple[int, ...]  # the latest notable items


class Watch:
    """If each healthy observation's likelihood ratio has a mean of at most 1 given the past, a
    healthy subject ever fires with chance at most `budget / rivals`."""

    def __init__(self, memory: Memory, budget: float, tallies: int = 0) -> None:
        self._memory, self._budget = memory, budget
        fields = [
            *((name, np.int64) for name in ("subject", "seen", "level", "count")),
            ("is_open", bool),
            ("onset", np.int64, (2,)),
            ("tallies", float, (tallies,)),
            ("examples", np.int32, (EXAMPLES,)),
        ]
        known = memory.recall("tests")
        self._tests = np.zeros(0, dtype=fields) if known is None else known

    def fold(self, chunk: Chunk, seen: Observations) -> Iterator[Turn]:
        streams = Streams.of(seen.subject)
        # A turn changes what its subject is tested for, so what follows it takes another round.
        while len(streams.keys):
            slots = self._slots(streams.keys)
            tests = self._tests[slots]
            result = self._scan(tests, seen, streams)
            _advance(tests, result, chunk, seen, streams)
            turned = result.level >= 0
            positions = seen.position[streams.order[result.stop[turned]]]
            for test, position in zip(tests[turned], positions.tolist(), strict=True):
                yield _turn(test, chunk, position)
            tests["is_open"] ^= turned
            tests["level"][turned] = NO_EVIDENCE
            tests["seen"][turned & tests["is_open"]] = 0
            self._tests[slots] = tests
            streams = streams.after(result.stop)

    def _slots(self, subjects: Ints) -> Ints:
        known = self._tests["subject"]
        if len(new := np.setdiff1d(subjects, known, assume_unique=True)):
            blank = np.zeros(len(new), dtype=self._tests.dtype)
            blank["subject"], blank["level"], blank["examples"] = new, NO_EVIDENCE, NO_ITEM
            grown = np.insert(self._tests, np.searchsorted(known, new), blank)
            self._tests = self._memory.keep("tests", grown)
        return np.searchsorted(self._tests["subject"], subjects)

    def _scan(self, tests: NDArray[Any], seen: Observations, streams: Streams) -> Scan:
        order, firsts = streams.order, streams.firsts
        evidence = seen.evidence[order]
        rivals = seen.rivals[order] if isinstance(seen.rivals, np.ndarray) else seen.rivals
        budget = self._budget / np.maximum(rivals, 1)
        if tests["is_open"].any():
            is_open = streams.spread(tests["is_open"])
            recovery = -evidence if seen.recovery is None else seen.recovery[order]
            evidence = np.where(is_open, recovery, evidence)
            budget = np.where(is_open, _FALSE_RECOVERY, budget)
        earlier = np.arange(len(order)) + streams.spread(tests["seen"] - firsts)
        hurdle = -np.log(budget * start_weight(earlier))
        return scan(ticks(evidence), ticks(hurdle), firsts, tests["level"])


def _advance(
    tests: NDArray[Any], result: Scan, chunk: Chunk, seen: Observations, streams: Streams
) -> None:
    """Bring each test's record up to the observation at which its scan stopped."""
    order, firsts, restarted = streams.order, streams.firsts, result.onset >= 0
    since, until = np.maximum(result.onset, firsts), result.stop + 1
    onsets = seen.position[order[since[restarted]]]
    tests["onset"][restarted] = chunk.moments(onsets)
    tests["count"][restarted] = tests["tallies"][restarted] = 0
    tests["examples"][restarted] = NO_ITEM
    tests["level"] = result.level
    tests["seen"] += until - firsts
    tests["count"] += until - since

    lengths = until - since
    stream = np.repeat(np.arange(len(tests)), lengths)
    counted = order[np.arange(len(stream)) + (until - np.cumsum(lengths))[stream]]
    for column, tally in enumerate(seen.tallies):
        tests["tallies"][:, column] += np.bincount(stream, tally[counted], len(tests))
    if seen.notable is not None:
        notable = seen.notable[counted]
        items = chunk.ratings.item[seen.position[counted[notable]]]
        tests["examples"] = latest_items(tests["examples"], stream[notable], items)


def latest_items(kept: Ints, owner: Ints, items: Ints) -> Ints:
    """Append items, which are sorted by owner, to their owners' rows, and keep each row's last."""
    ends = np.searchsorted(owner, np.arange(len(kept)), side="right")
    added = np.diff(ends, prepend=0)[:, None]
    width = kept.shape[1]
    back = np.arange(width, 0, -1)
    new = np.append(items, NO_ITEM)[np.maximum(ends[:, None] - back, 0)]
    old = np.take_along_axis(kept, np.minimum(width - back + added, width - 1), axis=1)
    return np.where(back <= added, new, old)


def _turn(test: Any, chunk: Chunk, position: int) -> Turn:
    return Turn(
        subject=int(test["subject"]),
        is_breach=not test["is_open"],
        onset=moment_at(*test["onset"]),
        at=chunk.moment(position),
        position=position,
        count=int(test["count"]),
        tallies=tuple(test["tallies"].round(6).tolist()),
        examples=tuple(item for item in test["examples"].tolist() if item != NO_ITEM),
    )
