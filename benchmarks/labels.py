"""Adjusted labels against gold, beside majority vote and crowd-kit's Dawid-Skene.

    python -m benchmarks.labels snow-rte.csv toloka-assignments.tsv

The first file is the RTE set of Snow, O'Connor, Jurafsky and Ng (2008), labelled by Mechanical
Turk workers, from CrowdTruth/CrowdTruth-core (Apache-2.0). The second is the Winograd-schema pool
of ai-forever/MERA (MIT), labelled by Toloka workers. No method is shown the gold.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene
from scipy.stats import binomtest

from monitor import pipeline
from monitor.config import load_settings
from monitor.ratings import NO_GOLD, Ratings
from monitor.stats.rater_model import fit_rater_model
from monitor.store.database import scratch_store

SNOW_COLUMNS = {"rater": "!amt_worker_ids", "item": "orig_id", "label": "response", "gold": "gold"}
THINNINGS = 20


def read(path: Path, **columns: str) -> Ratings:
    settings = load_settings(sources=[path], **columns)
    with scratch_store() as database:
        pipeline.load(database, settings)
        return pipeline.read_campaign(database, settings, judge=False).questions[0].standing


def compare(ratings: Ratings) -> pd.DataFrame:
    """By gold item, the probability that each method gives to the right answer."""
    table = pd.DataFrame({"task": ratings.item, "worker": ratings.rater, "label": ratings.present})
    table["label"] = table.label.astype(int)
    adjusted = fit_rater_model(ratings).adjusted_labels()
    present = pd.DataFrame(
        {
            "majority": table.groupby("task").label.mean(),
            "Dawid-Skene": DawidSkene(n_iter=100).fit_predict_proba(table)[1],
            "adjusted": pd.Series(adjusted.above_pivot, adjusted.items),
        }
    )
    known = ratings.gold != NO_GOLD
    is_present = np.array(ratings.codebook.scale.present)[ratings.gold[known]]
    gold = pd.Series(is_present, ratings.item[known]).groupby(level=0).first()
    return present.loc[gold.index].where(gold, 1 - present, axis=0)


def thin(ratings: Ratings, per_item: int, seed: int) -> Ratings:
    """A random few of each item's ratings."""
    shuffled = ratings[np.random.default_rng(seed).permutation(len(ratings))]
    return shuffled[
        pd.Series(shuffled.item).groupby(shuffled.item).cumcount().to_numpy() < per_item
    ]


def report(name: str, on_gold: pd.DataFrame) -> None:
    right = (np.sign(on_gold - 0.5) + 1) / 2  # a tie is half right
    print(f"{name}, {on_gold.index.nunique()} gold items")
    for method in on_gold:
        brier = ((1 - on_gold[method]) ** 2).mean()
        line = f"  {method:12} {right[method].mean():.1%} right, Brier {brier:.3f}"
        lead = right.adjusted - right[method]
        if on_gold.index.is_unique and (wins := int((lead > 0).sum())) + (lead < 0).sum():
            losses = int((lead < 0).sum())
            chance = binomtest(wins, wins + losses).pvalue
            line += f"; adjusted wins {wins} and loses {losses} (sign test p = {chance:.2g})"
        print(line)


if __name__ == "__main__":
    snow, toloka = map(Path, sys.argv[1:])
    for name, ratings in ((snow.name, read(snow, **SNOW_COLUMNS)), (toloka.name, read(toloka))):
        report(name, compare(ratings))
        thinned = [compare(thin(ratings, 3, seed)) for seed in range(THINNINGS)]
        report(f"{name} cut to 3 ratings an item, {THINNINGS} times", pd.concat(thinned))
