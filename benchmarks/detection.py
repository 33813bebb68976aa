"""False alarms and delays on simulated campaigns: python -m benchmarks.detection [SCENARIO...]

The default rules run beside a tuned rolling threshold, and both look every 10 ratings per rater.
Seeds under 10,000 are for development; the default ones are kept for published figures.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from statistics import geometric_mean, median

import numpy as np

from benchmarks.detection_baseline import BASELINE
from benchmarks.detection_scenarios import (
    CORE_FAULTY,
    CORE_HEALTHY,
    FAULTY,
    HEALTHY,
    MORE_FAULTY,
    MORE_HEALTHY,
    Case,
)
from monitor.config import load_settings
from monitor.rules import assess
from monitor.simulate import Simulation, simulate

LOOK_EVERY = 10  # ratings per rater
MISSED = 2000  # the delay that a miss counts as
SETS = {
    "core": CORE_HEALTHY | CORE_FAULTY,
    "core_healthy": CORE_HEALTHY,
    "core_faulty": CORE_FAULTY,
    "more_healthy": MORE_HEALTHY,
    "more_faulty": MORE_FAULTY,
}
default_settings = cache(load_settings)


@dataclass(frozen=True)
class Alarm:
    rating: int  # ratings seen at the look that raised it
    kind: str
    raters: tuple[str, ...]


def our_alarms(campaign: Simulation) -> list[Alarm]:
    every = LOOK_EVERY * campaign.scenario.raters
    findings = assess(campaign.ratings, default_settings(), every=every).findings
    return [Alarm(each.fired.rating, each.kind, each.raters) for each in findings]


def baseline_alarms(campaign: Simulation) -> list[Alarm]:
    ratings, every = campaign.ratings.standing, LOOK_EVERY * campaign.scenario.raters
    looks = np.append(np.arange(every, len(ratings), every), len(ratings))
    breached = BASELINE.breaches(ratings, looks)
    begins = np.diff(breached, axis=0, prepend=False) & breached
    names = ratings.codebook.raters
    return [Alarm(int(looks[look]), "gap", (names[rater],)) for look, rater in np.argwhere(begins)]


def delay(case: Case, campaign: Simulation, alarms: Sequence[Alarm]) -> int:
    """The culprit's own ratings from the start of the fault to the first alarm that names them."""
    fault = case.scenario.faults[0]
    start, standing = campaign.start_of(fault), np.flatnonzero(~campaign.ratings.superseded)
    delays = [
        np.count_nonzero(campaign.rows_of(culprit)[start : standing[alarm.rating - 1] + 1])
        for alarm in alarms
        for culprit in case.culprits
        if standing[alarm.rating - 1] >= start
        and case.kind in (None, alarm.kind)
        and (fault.rater is None or case.scenario.rater_name(culprit) in alarm.raters)
    ]
    return int(min([*delays, MISSED]))


def false_kinds(name: str, seed: int) -> tuple[set[str], bool]:
    """The kinds of ours that fired on a healthy campaign, and whether the baseline did."""
    campaign = simulate(HEALTHY[name], seed)
    return {alarm.kind for alarm in our_alarms(campaign)}, bool(baseline_alarms(campaign))


def catch(name: str, seed: int) -> tuple[int, int, bool]:
    """Our delay, the baseline's, and whether we raised an alarm on healthy raters alone."""
    case = FAULTY[name]
    campaign = simulate(case.scenario, seed)
    alarms = our_alarms(campaign)
    at_fault = {fault.rater for fault in case.scenario.faults}
    others = () if None in at_fault else set(range(case.scenario.raters)) - at_fault
    healthy = set(map(case.scenario.rater_name, others))
    wronged = any(alarm.raters and healthy.issuperset(alarm.raters) for alarm in alarms)
    return delay(case, campaign, alarms), delay(case, campaign, baseline_alarms(campaign)), wronged


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))


def report_healthy(names: Sequence[str], seeds: range, pool: ProcessPoolExecutor) -> None:
    print_header("Healthy scenario", "False alarms", "Baseline", "Campaigns, by kind of alarm")
    for name in names:
        ours, baseline = zip(*pool.map(partial(false_kinds, name), seeds), strict=True)
        kinds = Counter(kind for fired in ours for kind in sorted(fired)).most_common()
        print_row(
            name,
            f"{np.mean([bool(fired) for fired in ours]):.1%}",
            f"{np.mean(baseline):.1%}",
            ", ".join(f"{kind} {count}" for kind, count in kinds),
        )


def report_faulty(names: Sequence[str], seeds: range, pool: ProcessPoolExecutor) -> None:
    print_header("Faulty scenario", "Median delay", "Baseline", "Missed", "A healthy rater blamed")
    medians = {}
    for name in names:
        ours, baseline, wronged = zip(*pool.map(partial(catch, name), seeds), strict=True)
        medians[name] = median(ours), median(baseline)
        print_row(
            name,
            *("missed" if each == MISSED else f"{each:.0f}" for each in medians[name]),
            f"{ours.count(MISSED) / len(ours):.1%}",
            f"{np.mean(wronged):.1%}",
        )
    if medians.keys() >= CORE_FAULTY.keys():
        columns = zip(*(medians[name] for name in CORE_FAULTY), strict=True)
        means = (f"**{geometric_mean(column):.0f}**" for column in columns)
        print_row(f"**Geometric mean of the first {len(CORE_FAULTY)}**", *means, "", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", help=f"names, or the sets {', '.join(SETS)}")
    parser.add_argument("--campaigns", type=int, default=200, help="for each scenario")
    parser.add_argument("--first-seed", type=int, default=100_000)
    parser.add_argument("--processes", type=int, help="by default, one for each core")
    options = parser.parse_args()
    known = HEALTHY.keys() | FAULTY.keys()
    wanted = {name for each in options.scenarios for name in SETS.get(each, [each])} or known
    if unknown := wanted - known:
        parser.error(f"no scenario {min(unknown)}; choose from {', '.join([*HEALTHY, *FAULTY])}")

    seeds = range(options.first_seed, options.first_seed + options.campaigns)
    print(f"{len(seeds)} simulated campaigns for each scenario, seeds {seeds[0]} to {seeds[-1]}.")
    with ProcessPoolExecutor(options.processes) as pool:
        for scenarios, report in ((HEALTHY, report_healthy), (FAULTY, report_faulty)):
            if names := [name for name in scenarios if name in wanted]:
                report(names, seeds, pool)


if __name__ == "__main__":
    main()
