"""What a page counts: a present rate, or its counterpart on a scale with no present set."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from monitor.campaign import Tally
from monitor.ratings import Bools, Floats, Ints, Ratings
from monitor.stats.intervals import Estimates, ratio, wilson

MAX_MEASURES = 6
MAX_TASK_TYPES = 8


@dataclass(frozen=True, eq=False)
class Measure:
    """The share of answers that have one of some labels."""

    name: str  # 'present', '“cat”' or '“4” or higher'
    labels: Bools

    @property
    def title(self) -> str:
        return "Present rate" if self.name == "present" else f"Share of {self.name}"

    def rates(self, counts: Ints) -> Estimates:
        """From counts whose last axis is the label."""
        return wilson(counts @ self.labels, counts.sum(axis=-1))

    def colleagues(self, counts: Ints) -> Floats:
        """By rater: the others' rate on that rater's own mix of the task types that they share.

        `counts` is by [rater, task type, label].
        """
        n, hits = counts.sum(axis=2), counts @ self.labels
        others = n.sum(axis=0) - n
        weight = n * (others > 0)
        rate = (hits.sum(axis=0) - hits) / np.maximum(others, 1)
        return ratio((weight * rate).sum(axis=1), weight.sum(axis=1))

    def as_present(self, ratings: Ratings) -> Ratings:
        """The same ratings, with these labels as their present set."""
        return ratings.with_present(self.labels.tolist())


@dataclass(frozen=True)
class Scope:
    """A task type, or a named group of them. A log's only task type has no name."""

    name: str
    task_types: Sequence[int]


def choose_measures(tally: Tally) -> list[Measure]:
    """Present; else the cut that best halves an ordinal scale; else some single labels."""
    scale, totals = tally.codebook.scale, tally.counts.sum(axis=(0, 1))
    codes = np.arange(len(scale.labels))
    if scale.present is not None:
        return [Measure("present", np.array(scale.present, dtype=bool))]
    if scale.ordinal and len(codes) > 1:
        cut = 1 + int(np.abs(totals.cumsum()[:-1] - totals.sum() / 2).argmin())
        above = " or higher" if cut < codes[-1] else ""
        return [Measure(f"“{scale.labels[cut]}”{above}", codes >= cut)]
    used = [code for code in np.argsort(-totals, kind="stable") if totals[code]]
    if len(used) == 2:
        # Either tells the whole story. The name decides, so that every week has the same.
        chosen = [max(used, key=scale.labels.__getitem__)]
    else:
        unevenness = _unevenness(tally.counts.sum(axis=1))
        contested = sorted(used[1:], key=lambda code: -unevenness[code])[: MAX_MEASURES - 1]
        chosen = [code for code in used if code == used[0] or code in contested]
    return [Measure(f"“{scale.labels[code]}”", codes == code) for code in chosen]


def _unevenness(counts: Ints) -> Floats:
    """By label: Pearson's chi-square for raters using it alike. `counts` is by [rater, label]."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    return np.asarray(np.nansum(ratio((counts - expected) ** 2, expected), axis=0))


def choose_scopes(tally: Tally) -> list[Scope]:
    """The groups, then the largest task types by name. If some are left out, first the whole."""
    codebook, sizes = tally.codebook, tally.counts.sum(axis=(0, 2))
    largest = [int(code) for code in np.argsort(-sizes, kind="stable") if sizes[code]]
    if len(largest) == 1:
        return [Scope("", largest)]
    scopes = {
        frozenset([code]): Scope(codebook.task_types[code], [code])
        for code in sorted(largest[:MAX_TASK_TYPES], key=codebook.task_types.__getitem__)
    }
    groups = []
    for name, members in sorted(codebook.groups.items()):
        if rated := [code for code in members if sizes[code]]:
            same = scopes.pop(frozenset(rated), None)  # a group of one needs no second row
            groups.append(Scope(f"{name} ({same.name if same else 'group'})", rated))
    everything = [Scope("all task types", largest)] if len(largest) > MAX_TASK_TYPES else []
    return everything + groups + list(scopes.values())
