"""Do the rater model's 95% intervals cover simulated truths? python -m benchmarks.severity"""

import numpy as np

from benchmarks.panels import simulate_panel
from monitor.stats.rater_model import fit_rater_model

# Each with the number of campaigns to simulate.
DESIGNS = {
    "3 raters, 8,000 items, 5 task types, 3 levels": (
        {"raters": 3, "items": 8000, "task_types": 5, "levels": 3},
        200,
    ),
    "5 raters, 8,000 items, 100 task types": ({"raters": 5, "items": 8000, "task_types": 100}, 60),
    "3 raters, 100 items": ({"raters": 3, "items": 100}, 300),
    "2 raters, 500 items": ({"raters": 2, "items": 500, "per_item": 2}, 300),
    "30 raters, 3,000 items, 2 task types": ({"raters": 30, "items": 3000, "task_types": 2}, 40),
    "100 raters, 100 items, 50 an item": ({"raters": 100, "items": 100, "per_item": 50}, 20),
    "the same, with severities twice as far apart": (
        {"raters": 100, "items": 100, "per_item": 50, "spread": 0.8},
        20,
    ),
    "5 near-guessers, 1,000 items": ({"raters": 5, "items": 1000, "consistency": (0.1, 0.4)}, 200),
    "5 near-perfect raters, 1,000 items": (
        {"raters": 5, "items": 1000, "consistency": (0.9, 0.98)},
        200,
    ),
    "1,000 raters, 24 ratings each": ({"raters": 1000, "items": 8000}, 4),
    "1,000 raters, 3 ratings each": ({"raters": 1000, "items": 1000}, 8),
    "5 raters, 2,000 items, none shared": ({"raters": 5, "items": 2000, "per_item": 1}, 200),
}


def measure(campaigns: int, **design) -> dict[str, float]:
    """The share of intervals that hold the truth, and the mean error of consistency."""
    found = {"by task type": [], "severity": [], "consistency": [], "consistency bias": []}
    for seed in range(campaigns):
        panel = simulate_panel(**design, seed=seed)
        model = fit_rater_model(panel.ratings)
        work = np.zeros_like(panel.severity)
        for cell in model.by_task_type:
            at = int(cell.rater), int(cell.task_type)
            work[at] = cell.ratings
            found["by task type"].append(_holds(cell.severity, panel.severity[at]))
        for each in model.raters:
            at = int(each.rater)
            severity = np.average(panel.severity[at], weights=work[at])
            found["severity"].append(_holds(each.severity, severity))
            if each.consistency:
                found["consistency"].append(_holds(each.consistency, panel.consistency[at]))
                found["consistency bias"].append(each.consistency.value - panel.consistency[at])
    return {name: float(np.mean(values)) for name, values in found.items() if values}


def _holds(estimate, truth: float) -> bool:
    return estimate.low <= truth <= estimate.high


if __name__ == "__main__":
    for name, (design, campaigns) in DESIGNS.items():
        figures = measure(campaigns, **design)
        print(f"{name}: " + ", ".join(f"{what} {value:.3f}" for what, value in figures.items()))
