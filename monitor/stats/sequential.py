"""Tests that stay valid however often they are looked at.

Evidence is a sum of log likelihood ratios, fault against health. By Ville's inequality such a sum
ever reaches log(1 / a) with chance at most a, if the subject is healthy. A fault may begin at any
observation, so a test starts at each one, and the budget is shared out among them.
"""

from dataclasses import dataclass

import numpy as np

from monitor.ratings import Bools, Floats, Ints

NO_EVIDENCE = -(2**40)
TICKS_PER_NAT = 4096  # whole numbers add up alike however a log is cut into pieces

_FIRST_START = 1 / 3  # many faults are there from the first observation
_HALF_SPENT = 500  # the later starts have used half of their share by this observation
_PHASE_IN = 2  # half of a tolerance applies once it is this many standard errors wide


def start_weight(earlier: Ints) -> Floats:
    """The share of the budget for a test that starts after so many observations. They sum to 1."""
    position = earlier + float(_HALF_SPENT)
    later = (1 - _FIRST_START) * _HALF_SPENT / (position * (position - 1))
    return np.where(earlier == 0, _FIRST_START, later)


def ticks(nats: Floats) -> Ints:
    return np.rint(nats * TICKS_PER_NAT).astype(np.int64)


def bernoulli_evidence(hit: Bools, healthy: Floats | float, faulty: Floats | float) -> Floats:
    """Each outcome's log likelihood ratio, given the chance of a hit under either hypothesis."""
    return np.where(hit, np.log(faulty / healthy), np.log((1 - faulty) / (1 - healthy)))


@dataclass(frozen=True)
class Scan:
    """Where each stream stands at its first crossing, or else at its last observation."""

    stop: Ints  # the index of that observation
    level: Ints  # the best test's evidence less its hurdle: a crossing is a level of 0 or more
    onset: Ints  # the index at which that test started, or -1 if it was carried in


def scan(evidence: Ints, hurdle: Ints, firsts: Ints, carried: Ints) -> Scan:
    """Page's CUSUM with a hurdle for each start, on streams laid end to end.

    `firsts` holds the index at which each stream begins, and `carried` the level that it had
    reached before. Everything is in ticks.
    """
    lasts = np.append(firsts[1:], len(evidence)) - 1
    # A drop between streams, deeper than any climb within one, makes the running minimum restart.
    reach = int(np.abs(evidence).sum()) + 2 * int(np.abs(hurdle).max()) + 1
    steps = evidence.copy()
    steps[firsts] -= reach
    total = np.cumsum(steps)
    bar = total - evidence + hurdle
    is_carried = -carried < hurdle[firsts]
    bar[firsts] -= np.where(is_carried, hurdle[firsts] + carried, 0)
    lowest = np.minimum.accumulate(bar)

    crossings = np.append(np.flatnonzero(total >= lowest), len(evidence))
    stop = np.minimum(crossings[np.searchsorted(crossings, firsts)], lasts)
    starts = np.flatnonzero(bar == lowest)
    onset = starts[np.searchsorted(starts, stop, side="right") - 1]
    return Scan(
        stop, total[stop] - lowest[stop], np.where(is_carried & (onset == firsts), -1, onset)
    )


def mixture_boundary(information: Floats, budget: Floats | float) -> Floats:
    """The z that a running mean ever exceeds, on either side, with chance at most `budget`.

    This is Robbins's normal-mixture boundary for Gaussian observations. `information` is the
    sample's precision as a multiple of the mixture's.
    """
    z: Floats = np.sqrt((1 + 1 / information) * (np.log1p(information) - 2 * np.log(budget)))
    return z


def evidence_beyond(tolerance: float, gap: Floats, weight: Floats, spread: Floats) -> Floats:
    """Half the squared z of a difference in rates, whose variance is `spread / weight`.

    The tolerance is taken off in step with the estimate's precision. While the standard error is
    large, only a gap far beyond the tolerance can be significant anyway.
    """
    size = np.abs(gap)
    vagueness = (_PHASE_IN / max(tolerance, 1e-6)) ** 2 * spread / weight
    excess = np.clip(size - tolerance / (1 + vagueness**2), 0, np.inf)
    # Counts of rare events have a longer tail than the normal curve: Bernstein's term covers it.
    widened = spread + size / 3 * (1 - 4 * np.clip(spread, 0, 0.25)) ** 2
    evidence: Floats = excess**2 * weight / (2 * widened + 1e-12)
    return evidence
