"""The probit model that turns a scenario into ratings."""

from statistics import NormalDist

import numpy as np
from numpy.random import Generator

from monitor.ratings import NO_GOLD, Codebook, Floats, Ints, Ratings, Scale, find_superseded
from monitor.simulate.clock import run_clock
from monitor.simulate.items import SimulatedItems, assign, draw_items
from monitor.simulate.plan import Plan
from monitor.simulate.scenario import Scenario
from monitor.simulate.simulation import Simulation

LEVEL_WIDTH = 0.8  # of one ordinal level, on the latent scale
SERIAL_MEMORY = 64  # ratings, after which AR(1) noise is taken to be forgotten
RATES = np.linspace(0.001, 0.999, 999)
PROBITS = np.array([NormalDist().inv_cdf(rate) for rate in RATES])


def simulate(scenario: Scenario, seed: int = 0) -> Simulation:
    """One campaign. The same scenario and seed give the same ratings."""
    random = np.random.default_rng(seed)
    items = draw_items(scenario, random)
    plan = assign(scenario, items, random)
    threshold = _thresholds(scenario, plan, random)
    label, truth = _labels(scenario, items, plan, threshold, random)
    clock = run_clock(scenario, plan, random)

    order = np.argsort(clock.time, kind="stable")
    rater, raters = _by_first_appearance(plan.rater[order])
    task_type, task_types = _by_first_appearance(plan.task_type[order])
    item = plan.item[order].astype(np.int32)
    codebook = Codebook(
        raters=tuple(scenario.rater_name(each) for each in raters),
        task_types=tuple(plan.task_types[each] for each in task_types),
        scale=scenario.scale,
        items=items,
    )
    ratings = Ratings(
        codebook,
        rater,
        item,
        task_type,
        label[order].astype(np.int32),
        superseded=find_superseded(rater, item),
        time=clock.time[order],
        duration=None if clock.duration is None else clock.duration[order],
        clip_length=None if clock.clip_length is None else clock.clip_length[order],
        gold=np.where(items.gold, truth, NO_GOLD).astype(np.int32)[item] if scenario.gold else None,
        anchor=items.anchor[item] if scenario.anchors else None,
    )
    return Simulation(scenario, ratings, plan.turn[order])


def _thresholds(scenario: Scenario, plan: Plan, random: Generator) -> Floats:
    offset = scenario.offset * random.standard_normal(scenario.raters).clip(-2, 2)
    rate: Floats = _type_rates(scenario)[plan.task_type] + offset[plan.rater]
    for fault in scenario.faults:
        rate = fault.change_rates(rate, plan)
    threshold: Floats = np.interp(rate, RATES, PROBITS)
    return threshold


def _type_rates(scenario: Scenario) -> Floats:
    return np.array([each.rate for each in scenario.task_types])


def _labels(
    scenario: Scenario, items: SimulatedItems, plan: Plan, threshold: Floats, random: Generator
) -> tuple[Ints, Ints]:
    """Each rating's label, and each item's label for a rater with no noise and no offset."""
    scale = scenario.scale
    latent = items.signal[plan.item] + _noise(scenario, plan, random) + threshold
    ideal = items.signal + np.interp(_type_rates(scenario), RATES, PROBITS)[items.task_type]
    label: Ints
    if scale.ordinal or scale.present:
        label, truth = _level(scale, latent), _level(scale, ideal)
    else:
        # The first class is decided like "present"; the strongest of the others takes the rest.
        signals = random.normal(
            0, scenario.item_variance**0.5, (len(scale.labels) - 1, scenario.items)
        )
        seen = [signal[plan.item] + _noise(scenario, plan, random) for signal in signals]
        label = np.where(latent > 0, 0, 1 + np.argmax(seen, axis=0))
        truth = np.where(ideal > 0, 0, 1 + signals.argmax(axis=0))
    for fault in scenario.faults:
        label = fault.change_labels(label, plan, random)
    return label, truth


def _noise(scenario: Scenario, plan: Plan, random: Generator) -> Floats:
    weights = np.trim_zeros(scenario.serial ** np.arange(SERIAL_MEMORY))
    shocks = random.standard_normal(len(plan.rater) + len(weights) - 1)
    spread = ((1 - scenario.item_variance) / (weights**2).sum()) ** 0.5
    return np.convolve(shocks, weights * spread, "valid")


def _level(scale: Scale, latent: Floats) -> Ints:
    lowest_present = scale.present.index(True) if scale.present else len(scale.labels) // 2
    cuts = (np.arange(1, len(scale.labels)) - lowest_present) * LEVEL_WIDTH
    return np.searchsorted(cuts, latent)


def _by_first_appearance(values: Ints) -> tuple[Ints, list[int]]:
    """New codes for the values, and the value behind each code."""
    distinct, first = np.unique(values, return_index=True)
    ordered = distinct[np.argsort(first)]
    codes = np.zeros(distinct.max() + 1, dtype=np.int32)
    codes[ordered] = np.arange(len(ordered))
    return codes[values], ordered.tolist()
