"""What can go wrong with a simulated rater. Each fault changes one step of the model."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from monitor.ratings import Bools, Floats, Ints
from monitor.simulate.plan import Plan


@dataclass(frozen=True, kw_only=True)
class Fault:
    """`start`, `ramp` and `end` count the rater's own ratings."""

    rater: int | None = 0  # None is the whole team
    task_types: tuple[str, ...] = ()  # empty is all
    start: int = 0
    ramp: int = 0  # the fault takes this long to reach its full strength
    end: int | None = None

    def strength(self, plan: Plan) -> Floats:
        """From 0 to 1, for each rating."""
        strength: Floats = np.clip((plan.turn - self.start + 1) / (self.ramp + 1), 0, 1)
        if self.rater is not None:
            strength *= plan.rater == self.rater
        if self.end is not None:
            strength *= plan.turn < self.end
        if self.task_types:
            strength *= np.isin(plan.task_types, self.task_types)[plan.task_type]
        return strength

    def strikes(self, plan: Plan, random: Generator, share: float) -> Bools:
        return random.random(len(plan.rater)) < share * self.strength(plan)

    def change_rates(self, rate: Floats, plan: Plan) -> Floats:
        return rate

    def change_labels(self, label: Ints, plan: Plan, random: Generator) -> Ints:
        return label

    def change_durations(self, duration: Floats, plan: Plan, random: Generator) -> Floats:
        return duration


@dataclass(frozen=True, kw_only=True)
class Shift(Fault):
    """A moved threshold: the present rate changes `by` this much."""

    by: float

    def change_rates(self, rate: Floats, plan: Plan) -> Floats:
        return rate + self.by * self.strength(plan)


@dataclass(frozen=True, kw_only=True)
class Guessing(Fault):
    """Answers at the rater's usual rate for the task type, but unrelated to the item."""

    share: float = 1.0

    def change_labels(self, label: Ints, plan: Plan, random: Generator) -> Ints:
        rows = np.flatnonzero(self.strikes(plan, random, self.share))
        like = plan.rater[rows] * len(plan.task_types) + plan.task_type[rows]
        shuffled = rows[np.lexsort((random.random(len(rows)), like))]
        guessed = label.copy()
        guessed[rows[np.argsort(like, kind="stable")]] = label[shuffled]
        return guessed


@dataclass(frozen=True, kw_only=True)
class Streaks(Fault):
    """The rater presses the previous button again, this share of the time."""

    share: float = 0.9

    def change_labels(self, label: Ints, plan: Plan, random: Generator) -> Ints:
        repeats = self.strikes(plan, random, self.share) & (plan.turn > 0)
        last_considered = np.maximum.accumulate(np.where(repeats, 0, np.arange(len(label))))
        return label[last_considered]


@dataclass(frozen=True, kw_only=True)
class Copying(Fault):
    """The rater gives `source`'s answer on this share of the items that both rate."""

    source: int
    share: float = 1.0

    def change_labels(self, label: Ints, plan: Plan, random: Generator) -> Ints:
        theirs = np.full(plan.item.max() + 1, -1)
        theirs[plan.item[plan.rater == self.source]] = label[plan.rater == self.source]
        copied = self.strikes(plan, random, self.share) & (theirs[plan.item] >= 0)
        return np.where(copied, theirs[plan.item], label)


@dataclass(frozen=True, kw_only=True)
class Rushing(Fault):
    """This share of answers take about `seconds`. Add `Guessing` to spoil the labels too."""

    seconds: float = 0.5
    share: float = 0.8

    def change_durations(self, duration: Floats, plan: Plan, random: Generator) -> Floats:
        hurried = self.seconds * random.lognormal(0, 0.4, len(duration))
        return np.where(self.strikes(plan, random, self.share), hurried, duration)
