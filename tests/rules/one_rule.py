"""Run a single rule on simulated or hand-made ratings."""

from dataclasses import replace
from functools import cache

import numpy as np

from monitor.config import load_settings
from monitor.ratings import Codebook, Ratings, find_superseded
from monitor.rules import Resume, assess
from monitor.simulate import BINARY, FIVE_POINT, THREE_LEVEL, Scenario, classes, simulate

SCALES = {"binary": BINARY, "three": THREE_LEVEL, "five": FIVE_POINT, "classes": classes(6)}


@cache
def _defaults():
    return load_settings()


def only(kind, **rule):
    """The default rule of this kind, if there is one, changed by `rule`; and no other."""
    rules = {name: "off" if each.kind != kind else rule for name, each in _defaults().rules.items()}
    if kind.startswith("plain"):
        rules["plain"] = {"kind": kind, **rule}
    return load_settings(rules=rules, false_alarm_budget=0.005)


def found(kind, ratings, **rule):
    return assess(ratings, only(kind, **rule)).findings


def named(findings):
    return sorted(each.raters for each in findings)


def campaign(*faults, seed=0, **scenario):
    return simulate(Scenario(faults=faults, **scenario), seed).ratings


class NumberedItems:
    def names(self, items):
        return [f"item {item}" for item in items]


def table(labels, scale=BINARY, **columns):
    """Raters a, b, c... answer each item in turn. `labels` is [item, rater]."""
    items, raters = np.shape(labels)
    item, rater = np.divmod(np.arange(items * raters, dtype=np.int32), np.int32(raters))
    codebook = Codebook(tuple("abcdefghijkl"[:raters]), ("all",), scale, NumberedItems())
    label = np.ravel(labels).astype(np.int32)
    return Ratings(codebook, rater, item, 0 * item, label, find_superseded(rater, item), **columns)


def in_pieces(ratings, settings, cuts):
    """As a job sees a log: the raters and task types so far, and only the rows that it needs."""
    state, start = None, 0
    for stop in [*sorted(set(cuts)), len(ratings)]:
        codebook = replace(
            ratings.codebook,
            raters=ratings.codebook.raters[: ratings.rater[:stop].max() + 1],
            task_types=ratings.codebook.task_types[: ratings.task_type[:stop].max() + 1],
        )
        context = np.flatnonzero(np.isin(ratings.item[:start], ratings.item[start:stop]))
        piece = replace(ratings[np.append(context, np.arange(start, stop))], codebook=codebook)
        assessment = assess(piece, settings, resume=state and Resume(state, len(context)))
        state, start = assessment.state, stop
    return assessment.findings
