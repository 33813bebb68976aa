"""Everyone moved on repeated anchors or on gold, which no comparison between raters can see.

One rater's move must not pass for the team's. So the panel is dealt into thirds, and if the
evidence rests on one of them, the test starts again without it.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from monitor.config.rules import ShiftRule
from monitor.findings import Size
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.revisits import Changes, Revisits, scores_of
from monitor.rules.watch import Observations, Turn, Watch
from monitor.stats.intervals import Z95

SUBJECT = "team"

_BET, _RECOVERY_BET = {"anchors": 0.6, "gold": 0.8}, 0.35
# The healthy change, in tolerances. Gold items differ from batch to batch, and repeats do not.
_HEALTHY = {"anchors": 0.5, "gold": 1.5}
_STILL_SHIFTED = 0.03  # beyond the tolerance
_THIRDS, _NO_THIRD = 3, -1
_REAL, _BROAD = 3.0, 2.5  # the z of the move since the start: the team's, and that of two thirds


@dataclass(frozen=True)
class _Move:
    turn: Turn
    changes: Changes
    direction: int


class TeamShift(Detector):
    def __init__(self, setup: Setup[ShiftRule]) -> None:
        memory, self._tolerance = setup.memory, setup.rule.tolerance
        self._names, _, self._step = scores_of(setup.codebook.scale)
        tests = len(self._names), len(_HEALTHY), 2
        self._revisits = Revisits(memory.section("revisits"), setup.codebook)
        self._restarts = memory.array("restarts", tests, np.int64)
        self._left_out = memory.array("left out", tests, np.int8, _NO_THIRD)
        self._open = memory.array("open", 1, np.int64)
        self._watch = Watch(memory, setup.budget, tallies=3 * _THIRDS)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        if chunk.log.anchor is None and chunk.log.gold is None:
            return
        moves = [
            move
            for changes in self._revisits.fold(chunk)
            for direction in (1, -1)
            for move in self._follow(chunk, changes, direction)
        ]
        for move in sorted(moves, key=lambda each: each.turn.position):
            self._open += 1 if move.turn.is_breach else -1
            if move.turn.is_breach:
                yield self._breach(move)
            elif not self._open[0]:
                yield Recovery(SUBJECT, move.turn.at)

    def _follow(self, chunk: Chunk, changes: Changes, direction: int) -> Iterator[_Move]:
        test = changes.score, list(_HEALTHY).index(changes.source), int(direction < 0)
        while len(changes.position):
            seen = self._observe(chunk, changes, direction, test)
            for turn in self._watch.fold(chunk, seen):
                if turn.is_breach and not self._is_confirmed(turn, test):
                    break
                yield _Move(turn, changes, direction)
                if not turn.is_breach and self._left_out[test] != _NO_THIRD:
                    self._left_out[test] = _NO_THIRD
                    break
            else:
                return
            self._restarts[test] += 1
            changes = changes[changes.position > turn.position]

    def _observe(
        self, chunk: Chunk, changes: Changes, direction: int, test: tuple[int, int, int]
    ) -> Observations:
        changes = changes[chunk.ratings.rater[changes.position] % _THIRDS != self._left_out[test]]
        third, weight = chunk.ratings.rater[changes.position] % _THIRDS, np.sqrt(changes.news)
        lately, overall = direction * changes.since_lately, direction * changes.since_first
        excess = lately.clip(-1, 1) - _HEALTHY[changes.source] * self._tolerance * changes.news
        shortfall = self._tolerance + _STILL_SHIFTED - overall.clip(-1, 1)
        tests = self._restarts.size
        subject = self._restarts[test] * tests + np.ravel_multi_index(test, self._restarts.shape)
        sums = np.rint(np.array([weight, weight * overall, (weight * overall) ** 2]) * 4096) / 4096
        return Observations(
            changes.position,
            np.full(len(third), subject),
            np.log1p(_BET[changes.source] * weight * excess.clip(-1.1)),
            rivals=tests,
            recovery=np.log1p(_RECOVERY_BET * weight * shortfall),
            tallies=[each * (third == number) for number in range(_THIRDS) for each in sums],
            notable=overall > 0.25,
        )

    def _is_confirmed(self, turn: Turn, test: tuple[int, int, int]) -> bool:
        """Whether the team has moved from where it began. If only a third has, it is left out."""
        by_third = np.reshape(turn.tallies, (_THIRDS, 3))
        weight, moved, squares = by_third.sum(axis=0)
        if moved <= max(self._tolerance * weight, _REAL * np.sqrt(squares)):
            return False  # such as a return from an earlier shift
        if self._left_out[test] != _NO_THIRD:
            return True
        leader = by_third[:, 1].argmax()
        _, moved, squares = by_third.sum(axis=0) - by_third[leader]
        if moved > _BROAD * np.sqrt(max(squares, 1)):
            return True
        self._left_out[test] = leader
        return False

    def _breach(self, move: _Move) -> Breach:
        turn, answer = move.turn, self._names[move.changes.score]
        weight, moved, squares = np.reshape(turn.tallies, (_THIRDS, 3)).sum(axis=0).tolist()
        change, reach = moved / weight * self._step, Z95 * squares**0.5 / weight * self._step
        is_up = move.direction > 0
        if answer:
            what = f"says {answer} {change * 100:.0f} points {'more' if is_up else 'less'} often"
        else:
            what = f"rates {change:.1f} levels {'higher' if is_up else 'lower'}"
        items = "the same check items" if move.changes.source == "anchors" else "gold items"
        leaning = "more lenient" if is_up else "stricter"
        change *= move.direction
        return Breach(
            subject=SUBJECT,
            raters=(),
            diagnosis=f"team is {leaning}" if answer == "present" else "team has shifted",
            summary=(
                f"The team now {what} on {items} than it did at first, over {turn.count:,} answers."
            ),
            next_step=(
                "Find out what changed then: guidelines, tool or briefing. "
                "If it was not meant, recalibrate everyone on these items."
            ),
            size=Size(
                change,
                change - reach,
                change + reach,
                f"change in {answer} rate" if answer else "change in mean level",
            ),
            onset=turn.onset,
            at=turn.at,
            examples=turn.examples,
        )
