"""A plain threshold: a rater's rolling rate leaves its bounds."""

from collections.abc import Iterator

import numpy as np

from monitor.config.rules import PlainRateRule
from monitor.ratings import Ints
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.latch import Latch
from monitor.rules.measures.phrases import as_typed, on_scope, share_of
from monitor.rules.measures.rolling import RollingRates
from monitor.wording import percent


class PlainRate(Detector):
    def __init__(self, setup: Setup[PlainRateRule]) -> None:
        rule, codebook = self._rule, self._codebook = setup.rule, setup.codebook
        self._rates = RollingRates(setup.memory, codebook, rule.window)
        self._latch = Latch(setup.memory, len(codebook.raters), rule.window)
        self._below, self._above = rule.below or 0, 1 if rule.above is None else rule.above

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        hits, n = self._rates.fold(chunk)
        rate = hits / n[:, None]
        excess = np.maximum(rate - self._above, self._below - rate)
        streams = chunk.by_rater
        crossed = ((excess.max(axis=1) > 0) & (n >= self._rule.min_n))[streams.order]
        for entry, is_breach in self._latch.fold(streams, crossed, crossed):
            at = streams.order[entry]
            if is_breach:
                yield self._breach(chunk, at, hits[at], n[at], int(excess[at].argmax()))
            else:
                yield Recovery(self._codebook.raters[chunk.ratings.rater[at]], chunk.moment(at))

    def _breach(self, chunk: Chunk, at: int, hits: Ints, n: int, worst: int) -> Breach:
        rater = int(chunk.ratings.rater[at])
        name, answer = self._codebook.raters[rater], self._rates.names[worst]
        size = share_of(hits[worst], n, f"rolling {answer} rate")
        is_high = size.value > self._above
        bound = f"above {as_typed(self._above)}" if is_high else f"below {as_typed(self._below)}"
        leaning = "lenient" if is_high else "strict"
        return Breach(
            subject=name,
            raters=(rater,),
            diagnosis=leaning if answer == "present" else "out of bounds",
            summary=(
                f"{name} said {answer} in {hits[worst]:,} of their last {n:,} ratings"
                f"{on_scope(self._rule.task_types)}: {percent(size.value, 1)}, {bound}."
            ),
            next_step=f"Go through a few of these items with {name}, against the guidelines.",
            size=size,
            onset=chunk.moment(at),
            at=chunk.moment(at),
            task_types=self._rates.task_types(chunk.number[at]),
            examples=self._rates.examples(rater, chunk.number[at], worst, is_hit=is_high),
        )
