"""One question's part of the report. Each figure is worked out when a template first asks.

The rater model and the audit import scipy, which the status page and the sheets do without.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from monitor.alerts.alert import OWN_KINDS
from monitor.campaign import Campaign, Tally
from monitor.figures import Figures, compute_figures
from monitor.findings import Finding
from monitor.ratings import Ints, Ratings
from monitor.reports.chart import Chart, Timeline
from monitor.reports.period import Period, count_untimed, split
from monitor.reports.sections import change, checks, disputes, pace, severity, throughput
from monitor.reports.sections.agreement import Matrix, agreement_over_time, pair_matrix
from monitor.reports.sections.trends import Trends, events
from monitor.reports.standing import Standing
from monitor.reports.team import MAX_QUESTIONS_IN_FULL, Team, line_up
from monitor.reports.week import Week
from monitor.stats.agreement import Agreement
from monitor.stats.gold import slack
from monitor.stats.intervals import Estimate
from monitor.stats.rates import count_answers
from monitor.stats.reliability import FEWEST_ITEMS, TENTATIVE
from monitor.store.notes import Note

if TYPE_CHECKING:
    from monitor.auditing import Conclusion
    from monitor.stats.rater_model import RaterModel


@dataclass(frozen=True, eq=False)
class Question:
    log: Ratings  # with superseded answers
    campaign: Campaign
    week: Week | None
    notes: Sequence[Note]
    still_open: Sequence[Finding]  # of every question, like the standings
    standings: Sequence[Standing]
    colours: Mapping[str, str]

    @property
    def name(self) -> str | None:
        return self.log.codebook.question

    @property
    def ratings(self) -> Ratings:
        return self.log.standing

    @cached_property
    def findings(self) -> list[Finding]:
        return [each for each in self.campaign.findings if each.question == self.name]

    @cached_property
    def open_findings(self) -> list[Finding]:
        return [
            each
            for each in self.still_open
            if each.question == self.name and each.kind not in OWN_KINDS
        ]

    @cached_property
    def team(self) -> Team:
        tally = Tally(self.log.codebook, count_answers(self.log))
        sharing = min(len(self.campaign.questions), MAX_QUESTIONS_IN_FULL)
        return line_up(tally, self.standings, self.colours, questions=sharing, workload=self._work)

    @cached_property
    def period(self) -> Period:
        return split(self.ratings, self.week)

    @cached_property
    def _work(self) -> Ints:
        return np.bincount(self.period.current.rater, minlength=len(self.log.codebook.raters))

    @property
    def active_raters(self) -> list[str]:
        return [self.log.codebook.raters[code] for code in np.flatnonzero(self._work)]

    @property
    def untimed(self) -> int:
        return count_untimed(self.ratings)

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.ratings, self.week, self.campaign.settings.zone)

    @cached_property
    def trends(self) -> Trends:
        marked = list(events(self.ratings, self.findings, self.notes))
        return Trends(self.timeline, self.team, self.campaign.settings.window, marked)

    @property
    def changes(self) -> list[change.Change]:
        return change.rater_changes(self.period, self.team)

    @cached_property
    def shift(self) -> change.TeamShift | None:
        """Unless anchors or gold have already made an alert of it."""
        if any(each.kind == "team_shift" for each in self.open_findings):
            return None
        return change.team_shift(self.period, self.team)

    @property
    def shift_in_words(self) -> str:
        return self.shift.in_words(self.name, self.week) if self.shift else ""

    @cached_property
    def figures(self) -> Figures:
        return compute_figures(self.ratings, self.campaign.settings.window)

    @property
    def agreement(self) -> Agreement:
        return self.figures.agreement

    @property
    def alpha(self) -> Estimate | None:
        return self.figures.alpha

    @property
    def agreement_is_low(self) -> bool:
        alpha = self.alpha
        return bool(alpha and alpha.high < TENTATIVE and self.agreement.items >= FEWEST_ITEMS)

    @property
    def matrices(self) -> tuple[Matrix | None, Matrix | None]:
        """On all shared items, and on anchors."""
        found = self.figures
        return pair_matrix(found.pairs, self.team), pair_matrix(found.anchor_pairs, self.team)

    @property
    def agreement_trend(self) -> Chart | None:
        return agreement_over_time(replace(self.timeline, ratings=self.log))

    @property
    def accuracies(self) -> list[checks.Matches]:
        return checks.gold_accuracy(self.ratings, self.team)

    @property
    def gold_slack(self) -> int:
        return slack(self.log.codebook.scale)

    @cached_property
    def model(self) -> "RaterModel | None":
        from monitor.stats.rater_model import fit_rater_model

        return fit_rater_model(self.ratings)

    @property
    def styles(self) -> severity.Styles:
        return severity.rater_styles(self.model, self.ratings, self.team)

    @property
    def headlines(self) -> "list[Conclusion]":
        from monitor.auditing import headlines

        return headlines(self.ratings, self.campaign.settings, self.model)

    @property
    def paces(self) -> list[pace.Pace]:
        return pace.rater_paces(self.period, self.team.listed)

    @cached_property
    def pace_trend(self) -> Chart | None:
        """Of a small team, or else of the first few who are rushing."""
        team = self.team
        if team.is_small:
            return pace.pace_over_time(self.timeline, team.raters, peers=[])
        rushing = {
            name for each in self.open_findings if each.kind == "rushing" for name in each.raters
        }
        shown = [rater for rater in team.flagged if rater.name in rushing][:3]
        peers = [rater for rater in team.listed if rater.name not in rushing]
        return pace.pace_over_time(self.timeline, shown, peers)

    @property
    def throughput(self) -> throughput.Throughput | None:
        return throughput.count_by_day(self.timeline)

    @property
    def repeats(self) -> list[checks.Matches]:
        return checks.self_agreement(self.log, self.team)

    @property
    def disputed(self) -> list[disputes.Dispute]:
        first_row = len(self.ratings) - len(self.period.current)
        return disputes.most_disputed(self.ratings, first_row, self.campaign.settings.media_url)
