"""A plain threshold: a pair's rolling kappa is too low."""

from collections.abc import Iterator

from monitor.config.rules import PlainAgreementRule
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Detector, Event, Setup
from monitor.rules.measures.blame import Blame, PairTurn
from monitor.rules.measures.kappas import PairKappas
from monitor.rules.measures.latch import Latch
from monitor.rules.measures.pairs import NEIGHBOURS
from monitor.stats.intervals import ratio


class PlainAgreement(Detector):
    def __init__(self, setup: Setup[PlainAgreementRule]) -> None:
        rule, codebook = setup.rule, setup.codebook
        self._rule = rule
        self._kappas = PairKappas(setup.memory, codebook, rule.window)
        self._latch = Latch(setup.memory, NEIGHBOURS.size(len(codebook.raters)), rule.window)
        self._blame = Blame(setup.memory, codebook, rule.below)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        if not (seen := self._kappas.fold(chunk)):
            return
        kappa = 1 - ratio(seen.observed, seen.expected)
        crossed = (kappa.round(9) < self._rule.below) & (seen.n >= self._rule.min_n)
        turns = []
        for entry, is_breach in self._latch.fold(seen.streams, crossed, crossed):
            at, n, observed = seen.position[entry], int(seen.n[entry]), float(seen.observed[entry])
            examples = (int(chunk.ratings.item[at]),) if seen.distance[entry] else ()
            turns.append(PairTurn(entry, is_breach, n, observed, chunk.moment(at), examples))
        yield from self._blame.fold(chunk, seen, turns)
