"""Which ratings an alert puts in doubt."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from monitor.alerts import Alert
from monitor.calibration.timeline import concerned, moment_row, repeats, scope
from monitor.errors import MonitorError, suggestion
from monitor.findings import Finding
from monitor.ratings import Ints, Ratings
from monitor.scales import name_key

_ABOUT_THE_MONITOR = ("stale", "health")


def findings_to_redo(
    alerts: Sequence[Alert], findings: Sequence[Finding], targets: Sequence[str]
) -> list[Finding]:
    """Those that the targets name, from a stored campaign's alerts or else a log's findings.

    With no target, all that single out a rater: low agreement does not say whose work to redo.
    """
    named = [(each.names, each.finding) for each in alerts if each.closure != "withdrawn"]
    if not alerts:
        named = [((each.rule, each.kind, *each.raters), each) for each in findings]
    named = [(names, each) for names, each in named if each.kind not in _ABOUT_THE_MONITOR]
    if not targets:
        return [each for _, each in named if each.raters and each.kind != "agreement"]

    chosen = []
    for target in targets:
        key = name_key(target)
        matches = [each for names, each in named if key in map(name_key, names)]
        if not matches:
            known = [name for names, _ in named for name in names]
            hint = suggestion(target, known) if known else "There are none."
            raise MonitorError(f"{target!r} names no alert on ratings. {hint}")
        for each in matches:
            own = tuple(rater for rater in each.raters if name_key(rater) == key)
            chosen.append(replace(each, raters=own or each.raters))
    return chosen


def rows_to_redo(ratings: Ratings, finding: Finding) -> Ints:
    """The standing ratings of a finding's raters and task types, from its onset to its end.

    An answer that was given again after the finding fired has been redone, and is left out.
    """
    first = moment_row(ratings, finding.onset)
    end = len(ratings) if finding.ended is None else moment_row(ratings, finding.ended) + 1
    chosen = np.isin(ratings.rater[first:end], concerned(ratings, finding.raters))
    if task_types := scope(ratings, finding):
        chosen &= np.isin(ratings.task_type[first:end], task_types)
    rows = np.flatnonzero(chosen) + first
    is_redone = repeats(ratings[rows]) & (rows > moment_row(ratings, finding.fired))
    return rows[~is_redone & ~ratings.superseded[rows]]
