"""What gap and drift share: both are a difference in rates, and both end when it has gone."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from monitor.config.rules import ShiftRule
from monitor.ratings import Bools
from monitor.rules.panel.accord import DOUBTFUL
from monitor.rules.panel.cases import Case
from monitor.rules.panel.difference import Difference
from monitor.rules.panel.examples import NO_LABEL, Sample
from monitor.rules.panel.fold import PanelDetector
from monitor.rules.panel.rulings import Charge, Ruling, acquittals, recovery_z
from monitor.rules.panel.stretches import Stretches
from monitor.rules.panel.view import View

# In tolerances: a recovered rater's gap is probably under the first, and surely under the second.
_PROBABLY, _SURELY = 0.8, 1.75
_LEAST_TOLERANCE = 0.02  # no number of ratings could show a gap to be nothing
_LEAST_WEIGHT = 40  # on less, the standard error is itself too uncertain
_RECENT = 32  # looks


class ShiftDetector(PanelDetector[ShiftRule]):
    @abstractmethod
    def charges(self, view: View) -> Iterator[Charge]:
        """The earliest charge against each kind of party."""

    def rulings(self, stretches: Stretches) -> Iterator[Ruling]:
        view = View(stretches, self.cases, self.codebook.groups)
        if self.cases.open:
            # A guesser's rate matches their colleagues' now and then, and that is no recovery.
            is_recent = (stretches.end - stretches.start <= _RECENT)[:, None]
            is_doubtful = self.accords(stretches).is_under(DOUBTFUL)
            is_guessing = stretches.most_at_look(is_doubtful & is_recent)
            for case in self.cases.open:
                is_over = self._has_gone(view, case) & ~is_guessing[:, case.raters].all(axis=1)
                yield from acquittals(case, stretches, is_over)
        yield from self.charges(view)

    def shows(self, case: Case, sample: Sample) -> Bools:
        is_on_side = self.aspects.holds[case.aspect] == (case.side > 0)
        is_unshared = sample.other_label == NO_LABEL
        dissents = is_on_side[sample.label] & (is_unshared | ~is_on_side[sample.other_label])
        shows: Bools = dissents & np.isin(sample.task_type, case.task_types)
        return shows

    def _has_gone(self, view: View, case: Case) -> Bools:
        if case.party != "pair":
            return self._is_in_line(view, case, case.raters, case.side)
        first = self._is_in_line(view, case, case.raters[:1], case.side)
        return first & self._is_in_line(view, case, case.raters[1:], -case.side)

    def _is_in_line(self, view: View, case: Case, raters: list[int], side: int) -> Bools:
        """The gap is small, on enough ratings to rule out a large one, and no other pool of task
        types shows it either."""
        each, members = view.comparison, view.pools.members[:, case.aspect]
        own_pool = np.isin(np.arange(members.shape[-1]), case.task_types)
        gap, spread = (
            np.broadcast_to(field, each.gap.shape)[:, case.aspect][..., raters]
            for field in (each.gap, each.spread)
        )
        weight = each.weight[:, 0][..., raters] / view.inflation[:, 0][..., raters]
        left = Difference.pooled(
            np.insert(members, 0, own_pool, axis=1), side * gap - case.baseline, weight, spread
        ).merged()
        error = np.sqrt(left.variance + (0.5 / left.weight) ** 2)
        tolerance, z = max(self.rule.tolerance, _LEAST_TOLERANCE), recovery_z(case, view.stretches)
        is_in_line: Bools = (
            (left.weight[:, 0] >= _LEAST_WEIGHT)
            & (left.value[:, 0] + error[:, 0] <= _PROBABLY * tolerance)
            & (left.value[:, 0] + z * error[:, 0] <= _SURELY * tolerance)
            & (left.value - error <= tolerance).all(axis=1)
        )
        return is_in_line
