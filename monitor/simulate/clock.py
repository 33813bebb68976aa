"""How long simulated answers take, and when they arrive."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from monitor.ratings import Floats
from monitor.simulate.plan import Plan
from monitor.simulate.scenario import Scenario, Timing

BEAT = 10.0  # seconds from one rating to the next, where the scenario has no timing
LOADING = 0.3  # seconds from an answer to the next item
SPREAD = 0.5  # s.d. of a duration's logarithm, from answer to answer
PRACTICE_RATINGS = 500
HOUR = 3600
DAY = 24 * HOUR


@dataclass(frozen=True, eq=False)
class Clock:
    time: NDArray[np.datetime64]
    duration: Floats | None = None
    clip_length: Floats | None = None


def run_clock(scenario: Scenario, plan: Plan, random: Generator) -> Clock:
    speed = np.array([scenario.speed(rater) for rater in range(scenario.raters)])[plan.rater]
    timing = scenario.timing
    if timing is None:
        return Clock(_arrivals(scenario, plan, speed, BEAT / speed, random))
    length = random.lognormal(0, 0.35, scenario.items)[plan.item]
    duration = _durations(timing, plan, random) * length / speed
    for fault in scenario.faults:
        duration = fault.change_durations(duration, plan, random)
    page = np.cumsum(plan.turn % timing.page == 0) - 1
    page_end = np.cumsum(np.bincount(page)) - 1
    time = _arrivals(scenario, plan, speed, duration + LOADING, random)[page_end[page]]
    tick = np.timedelta64(round(timing.resolution * 1e6), "us")
    return Clock(
        time - (time - np.datetime64(0, "us")) % tick,
        np.bincount(page, duration)[page].round(3) if timing.logged else None,
        (timing.clip_seconds * length).round(3) if timing.clip_seconds else None,
    )


def _durations(timing: Timing, plan: Plan, random: Generator) -> Floats:
    count = len(plan.turn)
    skill = timing.practice + (1 - timing.practice) * np.exp(-plan.turn / PRACTICE_RATINGS)
    idle = (random.random(count) < timing.idle) * random.exponential(180, count)
    duration: Floats = timing.seconds * skill * random.lognormal(0, SPREAD, count) + idle
    return duration


def _arrivals(
    scenario: Scenario, plan: Plan, speed: Floats, spent: Floats, random: Generator
) -> NDArray[np.datetime64]:
    late = np.array([scenario.joins.get(rater, 0) for rater in range(scenario.raters)])[plan.rater]
    if scenario.per_day is None:
        day = np.zeros_like(plan.turn)
        usual = scenario.timing.seconds if scenario.timing else BEAT
        begins = late * usual + random.uniform(0, usual, scenario.raters)[plan.rater]
    else:
        day = ((plan.turn / speed + late) // scenario.per_day).astype(np.int64)
        sitting_starts = random.uniform(0, 7 * HOUR, (scenario.raters, day.max() + 1))
        begins = day * DAY + sitting_starts[plan.rater, day]
    worked = np.cumsum(spent)
    is_first = (plan.turn == 0) | (day != np.roll(day, 1))
    seconds = begins + worked - np.maximum.accumulate(np.where(is_first, worked - spent, 0))
    milliseconds = (seconds + scenario.start.timestamp()) * 1000
    return np.asarray(milliseconds.astype("datetime64[ms]"), dtype="datetime64[us]")
