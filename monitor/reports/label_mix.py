"""How each rater spreads their answers over the labels."""

from dataclasses import dataclass

import numpy as np

from monitor.campaign import Tally
from monitor.ratings import Floats
from monitor.reports.palette import shades

MAX_LABELS = 7


@dataclass(frozen=True)
class LabelShares:
    name: str
    shade: str
    by_rater: Floats


def label_shares(tally: Tally) -> list[LabelShares]:
    """An ordinal scale in its order. Of other labels, the commonest and then the rest together."""
    scale, counts = tally.codebook.scale, tally.counts.sum(axis=1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    columns = dict(zip(scale.labels, shares.T, strict=True))
    if not scale.ordinal or len(columns) > 2 * MAX_LABELS:
        totals = counts.sum(axis=0)
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        columns = {scale.labels[code]: shares[:, code] for code in order[:MAX_LABELS]}
        if len(rest := order[MAX_LABELS:]):
            columns[f"{len(rest):,} more"] = shares[:, rest].sum(axis=1)
    return [
        LabelShares(name, shade, columns[name])
        for name, shade in zip(columns, shades(len(columns)), strict=True)
    ]
