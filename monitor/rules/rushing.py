"""A rater's answers come too fast to have been judged."""

from collections.abc import Iterator

import numpy as np

from monitor.config.rules import RushingRule
from monitor.ratings import Floats
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.limits import Limits
from monitor.rules.measures.pace import Stopwatch
from monitor.rules.measures.phrases import as_typed, share_of
from monitor.rules.measures.poll import Poll
from monitor.rules.watch import Observations, Turn, Watch
from monitor.stats.sequential import bernoulli_evidence

BLOCK = 8  # answers to an observation

# Shares of answers under the limit: the most that is healthy, and what rushing looks like.
_HEALTHY, _RUSHING = 0.2, 0.6
_STILL_RUSHING, _RECOVERED = 0.2, 0.05
_RECOVERY_WEIGHT = 0.25  # rushing comes in spells, so a lull is weak evidence
_MOST_PER_BLOCK = 5.0  # one burst is not enough
# Timestamps can be a program's: the rows of a page saved in turn, or an import. So they show
# rushing only if some colleague is slower, and a block took under this many times its limits.
_BLOCK_SLACK = 4


class Rushing(Detector):
    def __init__(self, setup: Setup[RushingRule]) -> None:
        memory, self._names = setup.memory, setup.codebook.raters
        self._fraction = setup.rule.fraction
        self._stopwatch = Stopwatch(memory, len(self._names))
        self._limits = Limits(memory, setup.codebook, self._fraction)
        self._unfinished = memory.array("unfinished", (len(self._names), 5))
        self._is_hurried = Poll(memory, len(self._names))
        self._watch = Watch(memory, setup.budget, tallies=3)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        if chunk.log.duration is None and chunk.log.time is None:
            return
        paces = self._stopwatch.read(chunk)
        if not len(timed := paces.chunk):
            return
        limit, is_by_clip = self._limits.of(paces)
        streams = timed.by_rater
        is_fast = (paces.seconds < limit).take(streams.order)
        overrun = np.zeros(len(timed), dtype=bool)
        if paces.is_inferred.any():
            overrun = np.rint(1000 * (paces.seconds - _BLOCK_SLACK * limit) * paces.is_inferred)
        others = (each.take(streams.order) for each in (np.rint(1000 * limit), is_by_clip, overrun))
        ends, (fast, *tallies, overruns) = streams.blocks(BLOCK, self._unfinished, is_fast, *others)
        position = streams.order[ends]
        rater, is_credible = timed.ratings.rater[position], overruns <= 0
        if (is_inferred := overruns != 0).any():
            votes = (each[is_inferred] for each in (position, rater, fast > BLOCK / 2))
            unhurried, hurried = self._is_hurried.colleagues(*votes)
            is_credible[is_inferred] &= (unhurried > 0) | (hurried == 0)
        seen = Observations(
            position,
            rater,
            np.minimum(_evidence(fast * is_credible, _HEALTHY, _RUSHING), _MOST_PER_BLOCK),
            rivals=timed.crowd[position],
            recovery=_evidence(fast, _STILL_RUSHING, _RECOVERED) * _RECOVERY_WEIGHT,
            tallies=[fast, *tallies],
            notable=is_fast[ends],
        )
        for turn in self._watch.fold(timed, seen):
            name = self._names[turn.subject]
            yield self._breach(name, turn) if turn.is_breach else Recovery(name, turn.at)

    def _breach(self, name: str, turn: Turn) -> Breach:
        answers, (fast, milliseconds, by_clip) = turn.count * BLOCK, turn.tallies
        reference = "the clip's length" if 2 * by_clip > answers else "the usual time"
        return Breach(
            subject=name,
            raters=(turn.subject,),
            diagnosis="rushing",
            summary=(
                f"{name} gave {fast:,.0f} of their last {answers:,} timed answers in under "
                f"{as_typed(self._fraction)} of {reference} "
                f"(about {milliseconds / answers / 1000:.1f} s), too fast to have judged."
            ),
            next_step=(
                f"Ask {name} whether the items load and play properly, and have their answers "
                "since this began rated again."
            ),
            size=share_of(fast, answers, "share of answers that were too fast"),
            onset=turn.onset,
            at=turn.at,
            examples=turn.examples,
        )


def _evidence(fast: Floats, null: float, alternative: float) -> Floats:
    hit, miss = bernoulli_evidence(np.array([True, False]), null, alternative)
    return np.asarray(fast * hit + (BLOCK - fast) * miss)
