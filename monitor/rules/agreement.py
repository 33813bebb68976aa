"""A pair's kappa on declared anchors is under a floor, with evidence."""

from collections.abc import Iterator

import numpy as np

from monitor.config.rules import AgreementRule
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Detector, Event, Setup
from monitor.rules.measures.blame import WEIGHTED_CHANCE, Blame, PairTurn
from monitor.rules.measures.floors import floor_evidence
from monitor.rules.measures.kappas import Comparisons, PairKappas, is_weighted
from monitor.rules.measures.pairs import NEIGHBOURS
from monitor.rules.watch import Observations, Turn, Watch

_PRIOR_ITEMS = 4
# Kappa is near zero on a stretch of anchors that all have one answer, however well raters do.
# So chance disagreement counts as at least this share of that of blind guesses.
_LEAST_CHANCE = 0.5


class Agreement(Detector):
    def __init__(self, setup: Setup[AgreementRule]) -> None:
        self._setup = setup
        self._parts: tuple[PairKappas, Watch, Blame] | None = None

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        if chunk.log.anchor is None:
            return
        kappas, watch, blame = self._parts = self._parts or self._start()
        if seen := kappas.fold(chunk):
            turns = watch.fold(chunk, self._observe(chunk, seen, kappas.blind_distance))
            yield from blame.fold(chunk, seen, [_pair_turn(seen, each) for each in turns])

    def _start(self) -> tuple[PairKappas, Watch, Blame]:
        """Put off until anchors are seen, so that a campaign without them saves no state."""
        memory, codebook = self._setup.memory, self._setup.codebook
        return (
            PairKappas(memory, codebook),
            Watch(memory, self._setup.budget, tallies=1),
            Blame(memory, codebook, self._setup.rule.floor),
        )

    def _observe(self, chunk: Chunk, seen: Comparisons, blind: float) -> Observations:
        chance = (seen.n * seen.expected + _PRIOR_ITEMS * blind) / (seen.n + _PRIOR_ITEMS)
        chance, miss = np.maximum(chance, _LEAST_CHANCE * blind), seen.distance
        if is_weighted(self._setup.codebook.scale):
            chance, miss = np.full_like(chance, WEIGHTED_CHANCE), miss * WEIGHTED_CHANCE / chance
        allowed = (1 - self._setup.rule.floor) * chance
        evidence, recovery = floor_evidence(miss, allowed, chance, seen.n)
        return Observations(
            seen.position,
            seen.streams.spread(seen.streams.keys),
            evidence,
            rivals=NEIGHBOURS.rivals(chunk.crowd[seen.position]),
            recovery=recovery,
            tallies=[seen.distance],
            notable=miss > chance,
        )


def _pair_turn(seen: Comparisons, turn: Turn) -> PairTurn:
    stream = np.searchsorted(seen.streams.keys, turn.subject)
    first, last = seen.streams.firsts[stream], seen.streams.lasts[stream]
    entry = first + np.searchsorted(seen.position[first : last + 1], turn.position)
    observed = turn.tallies[0] / turn.count
    return PairTurn(int(entry), turn.is_breach, turn.count, observed, turn.onset, turn.examples)
