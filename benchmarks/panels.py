"""Simulated panels whose severities, or whose pairwise kappas, are known exactly.

`python -m benchmarks.panels FILE` writes the VoiceNet-like log as CSV.
"""

import sys
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtri
from scipy.stats import multivariate_normal

from monitor.ratings import Codebook, Ratings, Scale

# VoiceNet-Emo's published figures: present rates by rater, and binary kappas by pair.
AFFIRMATIVE_RATES = (0.695, 0.707, 0.760)
UNLIKELY_RATES = (0.116, 0.455, 0.674)
KAPPAS = (0.231, 0.080, 0.027)
UNLIKELY = ("contrastive_1", "contrastive_2", "penultimate", "ultimate")


@dataclass(frozen=True)
class Panel:
    ratings: Ratings
    severity: np.ndarray  # [rater, task type], from the panel's mean
    consistency: np.ndarray  # by rater
    strength: np.ndarray  # by item, from the panel's mean cut


def simulate_panel(
    raters,
    items,
    per_item=3,
    *,
    task_types=1,
    levels=2,
    spread=0.4,
    consistency=(0.5, 0.85),
    seed=0,
) -> Panel:
    """Raters who follow the rater model. Each item gets `per_item` of them at random."""
    random = np.random.default_rng(seed)
    steps = random.integers(1, raters // per_item + 1, (items, per_item)).cumsum(axis=1)
    rater = ((random.integers(raters, size=(items, 1)) + steps) % raters).ravel()
    item = np.repeat(np.arange(items), per_item)
    task_type = random.integers(task_types, size=items)
    strength = random.normal(size=items)

    cuts = spread * (random.normal(size=(raters, 1)) + random.normal(0, 0.4, (raters, task_types)))
    cuts += np.linspace(-0.3, 0.6, task_types)
    signal = random.uniform(*consistency, raters)
    noise = np.sqrt(1 - signal[rater] ** 2) * random.normal(size=len(item))
    margin = signal[rater] * strength[item] + noise - cuts[rater, task_type[item]]
    label = (margin[:, None] > 0.7 * np.arange(levels - 1)).sum(axis=1)

    def numbered(count):
        return tuple(map(str, range(count)))

    scale = Scale(numbered(levels), levels > 2, present=(False,) + (True,) * (levels - 1))
    codebook = Codebook(numbered(raters), numbered(task_types), scale, items=None)
    codes = (each.astype(np.int32) for each in (rater, item, task_type[item], label))
    ratings = Ratings(codebook, *codes, superseded=np.zeros(len(item), dtype=bool))
    panel_cuts = cuts.mean(axis=0)
    return Panel(ratings, cuts - panel_cuts, signal, strength - panel_cuts[task_type])


def voicenet_like(items=7988, seed=0) -> pd.DataFrame:
    """A simulated log in VoiceNet-Emo's format, built to its published rates and kappas.

    Each pair's correlation is solved for its kappa, so this does not follow the rater model.
    """
    random = np.random.default_rng(seed)
    rates = np.array([AFFIRMATIVE_RATES, UNLIKELY_RATES])
    correlation = np.eye(3)
    for (a, b), kappa in zip(combinations(range(3), 2), KAPPAS, strict=True):
        correlation[a, b] = correlation[b, a] = _correlation_for(kappa, rates[:, [a, b]])
    seen = random.multivariate_normal(np.zeros(3), correlation, items)
    serial = np.arange(items)
    rate = rates[serial % 2]
    level = (seen > -ndtri(rate)).astype(int) + (seen > -ndtri(rate / 2))
    prompts = pd.DataFrame(
        {
            "queried_emotion": [f"Emotion_{code:02}" for code in random.integers(40, size=items)],
            "task_type": np.where(serial % 2, np.array(UNLIKELY)[serial // 2 % 4], "affirmative"),
            "file_name": [f"{'EN_B' if n % 3 else 'EN_Y'}{n:06}.mp3" for n in serial],
        }
    )
    labels = np.array(["not_present", "weakly_present", "strongly_present"])
    answers = [prompts.assign(username=f"user_{r}", rating=labels[level[:, r]]) for r in range(3)]
    log = pd.concat(answers).sample(frac=1, random_state=seed, ignore_index=True)
    return log.assign(created_at=pd.date_range("2026-03-30", periods=len(log), freq="min"))


def _correlation_for(kappa: float, rates: np.ndarray) -> float:
    """`rates` is [task type, rater], and the task types are equally common."""
    a, b = rates.mean(axis=0)
    both_present = a * b + kappa * (a * (1 - b) + b * (1 - a)) / 2

    def excess(correlation):
        joint = multivariate_normal(cov=[[1, correlation], [correlation, 1]], seed=0)
        return joint.cdf(ndtri(rates)).mean() - both_present

    return brentq(excess, -0.9, 0.9, xtol=1e-4)


if __name__ == "__main__":
    voicenet_like().to_csv(sys.argv[1], index=False)
