"""A rater's share of right answers on gold items is under a floor, with evidence."""

from collections.abc import Iterator

import numpy as np

from monitor.config.rules import GoldRule
from monitor.ratings import NO_GOLD
from monitor.rules.chunks import Chunk
from monitor.rules.detector import Breach, Detector, Event, Recovery, Setup
from monitor.rules.measures.floors import floor_evidence
from monitor.rules.measures.phrases import as_typed, share_of
from monitor.rules.streams import Streams
from monitor.rules.watch import Observations, Turn, Watch
from monitor.stats.gold import right_answers
from monitor.wording import counted, percent

_COIN = 0.5  # sets the size of the shortfall that is looked for, whatever the number of labels


class Gold(Detector):
    def __init__(self, setup: Setup[GoldRule]) -> None:
        self._floor, self._names = setup.rule.floor, setup.codebook.raters
        self._is_wrong = ~right_answers(setup.codebook.scale)
        self._answered = setup.memory.array("answered", len(self._names), np.int64)
        self._watch = Watch(setup.memory, setup.budget, tallies=1)

    def fold(self, chunk: Chunk) -> Iterator[Event]:
        ratings = chunk.ratings
        if ratings.gold is None:
            return
        position = np.flatnonzero(ratings.gold != NO_GOLD)
        rater = ratings.rater[position]
        wrong = self._is_wrong[ratings.label[position], ratings.gold[position]]
        streams = Streams.of(rater)
        answered = streams.restore(streams.count(self._answered))
        evidence, recovery = floor_evidence(wrong, 1 - self._floor, _COIN, answered)
        crowd = chunk.crowd[position]
        seen = Observations(position, rater, evidence, crowd, recovery, [~wrong], notable=wrong)
        for turn in self._watch.fold(chunk, seen):
            name = self._names[turn.subject]
            yield self._breach(name, turn) if turn.is_breach else Recovery(name, turn.at)

    def _breach(self, name: str, turn: Turn) -> Breach:
        (right,) = turn.tallies
        size = share_of(right, turn.count, "accuracy on gold")
        return Breach(
            subject=name,
            raters=(turn.subject,),
            diagnosis="inaccurate",
            summary=(
                f"{name} got {right:,.0f} of their last {counted(turn.count, 'gold item')} right: "
                f"{percent(size.value)}, under the floor of {as_typed(self._floor)}."
            ),
            next_step=f"Check the gold answers on these items, then go through them with {name}.",
            size=size,
            onset=turn.onset,
            at=turn.at,
            examples=turn.examples,
        )
