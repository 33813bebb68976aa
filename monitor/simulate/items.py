"""Simulated items, and the order in which each rater meets them."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from monitor.ratings import Bools, Categories, Floats, Ints
from monitor.simulate.plan import Plan
from monitor.simulate.scenario import Scenario

CATEGORY_VARIANCE = 0.2  # of the item's signal
OFF_SPECIALITY = 0.1  # the share of other types' items that a specialist still rates


@dataclass(frozen=True, eq=False)
class SimulatedItems:
    """One entry per item. Implements `ratings.Items`."""

    task_type: Ints
    signal: Floats
    anchor: Bools
    gold: Bools
    category: Categories | None
    key = ("item",)

    @property
    def columns(self) -> tuple[str, ...]:
        return ("item", "category") if self.category else self.key

    def names(self, items: Ints) -> list[str]:
        kinds = np.where(self.anchor[items], "anchor", "clip").tolist()
        return [f"{kind}_{item:05}" for kind, item in zip(kinds, items.tolist(), strict=True)]

    def column(self, name: str, items: Ints | None = None) -> Categories:
        items = np.arange(len(self.signal)) if items is None else items
        if name == "category" and self.category:
            return Categories(self.category.codes[items], self.category.names)
        if name != "item":
            raise KeyError(name)
        distinct, codes = np.unique(items, return_inverse=True)
        return Categories(codes, tuple(self.names(distinct)))


def draw_items(scenario: Scenario, random: Generator) -> SimulatedItems:
    count = scenario.items
    shares = np.array([each.share for each in scenario.task_types])
    task_type = random.choice(len(shares), count, p=shares / shares.sum())
    signal = random.standard_normal(count)
    category = None
    if scenario.categories:
        names = tuple(f"category_{number:02}" for number in range(scenario.categories))
        category = Categories(random.integers(len(names), size=count), names)
        effect = random.standard_normal(len(names))
        effect = (effect - effect.mean()) * CATEGORY_VARIANCE**0.5
        signal = signal * (1 - CATEGORY_VARIANCE) ** 0.5 + effect[category.codes]
    blocks = random.normal(0, scenario.block_spread, count // scenario.block + 1)
    signal = signal * scenario.item_variance**0.5 + blocks[np.arange(count) // scenario.block]
    rank = random.permutation(count)
    anchor, gold = rank < scenario.anchors, rank >= count - scenario.gold
    return SimulatedItems(task_type, signal, anchor, gold, category)


def assign(scenario: Scenario, items: SimulatedItems, random: Generator) -> Plan:
    panels = _draw_panels(scenario, random)
    queues = []
    for rater in range(scenario.raters):
        given = np.ones(scenario.items, bool) if panels is None else (panels == rater).any(axis=0)
        if speciality := scenario.specialists.get(rater):
            theirs = np.array([each.name == speciality for each in scenario.task_types])
            given &= theirs[items.task_type] | (random.random(scenario.items) < OFF_SPECIALITY)
        queues.append(_queue(scenario, items, np.flatnonzero(given | items.anchor), random))
    item = np.concatenate(queues)
    return Plan(
        rater=np.repeat(np.arange(scenario.raters), [len(queue) for queue in queues]),
        turn=np.concatenate([np.arange(len(queue)) for queue in queues]),
        item=item,
        task_type=items.task_type[item],
        task_types=tuple(each.name for each in scenario.task_types),
    )


def _draw_panels(scenario: Scenario, random: Generator) -> Ints | None:
    """Distinct raters for each item, as [seat, item]."""
    if scenario.raters_per_item is None:
        return None
    panels = np.empty((0, scenario.items), dtype=np.int64)
    for seat in range(scenario.raters_per_item):
        drawn = random.integers(scenario.raters - seat, size=scenario.items)
        for seated in np.sort(panels, axis=0):
            drawn += drawn >= seated
        panels = np.vstack([panels, drawn])
    return panels


def _queue(scenario: Scenario, items: SimulatedItems, given: Ints, random: Generator) -> Ints:
    place = _places(scenario, items, given, random)
    rounds = scenario.anchor_rounds
    is_anchor = items.anchor[given]
    repeats = [(place[is_anchor] + number) / rounds for number in range(rounds)]
    shown = np.concatenate([given[~is_anchor], np.tile(given[is_anchor], rounds)])
    return shown[np.argsort(np.concatenate([place[~is_anchor], *repeats]))]


def _places(scenario: Scenario, items: SimulatedItems, given: Ints, random: Generator) -> Floats:
    """How far through the work each item comes, from 0 to 1."""
    match scenario.order:
        case "own":
            lasts = np.array([each.lasts for each in scenario.task_types])
            return random.uniform(0, lasts[items.task_type[given]], len(given))
        case "queue":
            return given / scenario.items
        case "by_task_type":
            return (items.task_type[given] + given / scenario.items) / len(scenario.task_types)
        case "by_label":
            return ((items.signal[given] > 0) + given / scenario.items) / 2
