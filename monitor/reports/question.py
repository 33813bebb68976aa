"""One question's part of the report. Each figure is worked out when a template first asks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from monitor.calibration.timeline import moment_row, note_row, scope
from monitor.campaign import Campaign, Tally
from monitor.figures import Figures, compute_figures
from monitor.findings import Finding
from monitor.ratings import Ratings
from monitor.reports.chart import Chart
from monitor.reports.period import Period, split, timed
from monitor.reports.sections import agreement, change, disputes, pace, repeats, setup
from monitor.reports.sections.trends import Event, Trends
from monitor.reports.team import Team, line_up
from monitor.reports.week import Week
from monitor.stats.rates import count_answers
from monitor.store.notes import Note

if TYPE_CHECKING:
    from monitor.stats.rater_model import RaterModel


@dataclass(frozen=True, eq=False)
class Question:
    log: Ratings  # with superseded answers
    campaign: Campaign
    week: Week | None
    notes: Sequence[Note]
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

    @property
    def open_findings(self) -> list[Finding]:
        return [each for each in self.findings if not each.ended]

    @cached_property
    def team(self) -> Team:
        tally = Tally(self.log.codebook, count_answers(self.log))
        return line_up(tally, self.campaign.verdicts, self.colours)

    @cached_property
    def period(self) -> Period:
        return split(self.ratings, self.week)

    @property
    def active_raters(self) -> list[str]:
        codes = np.flatnonzero(np.bincount(self.period.current.rater))
        return [self.log.codebook.raters[code] for code in codes]

    @property
    def untimed(self) -> int:
        return len(self.ratings) - len(timed(self.ratings))

    @cached_property
    def trends(self) -> list[Chart]:
        ratings = self.ratings
        alerts = [
            Event(
                "alert",
                moment_row(ratings, each.fired),
                each.raters,
                scope(ratings, each),
                each.summary,
            )
            for each in self.findings
        ]
        notes = [
            Event("note", row, note.raters, (), f"{note.kind}: {note.text}")
            for note in self.notes
            if (row := note_row(ratings, note)) is not None
        ]
        settings = self.campaign.settings
        return Trends(ratings, self.team, settings, self.week, alerts + notes).overview()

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
    def matrix(self) -> agreement.Matrix | None:
        return agreement.pair_matrix(
            self.figures.pairs, self.team.featured, self.log.codebook.scale
        )

    @property
    def anchor_matrix(self) -> agreement.Matrix | None:
        pairs = self.figures.anchor_pairs
        return agreement.pair_matrix(pairs, self.team.featured, self.log.codebook.scale)

    @property
    def agreement_trend(self) -> Chart | None:
        return agreement.agreement_over_time(self.log, self.week, self.campaign.settings.zone)

    @cached_property
    def model(self) -> "RaterModel | None":
        from monitor.stats.rater_model import fit_rater_model  # imports scipy

        return fit_rater_model(self.ratings)

    @property
    def model_obstacle(self) -> str | None:
        from monitor.stats.rater_model import obstacle

        return obstacle(self.ratings)

    @property
    def headlines(self) -> Sequence[str]:
        from monitor.auditing import headlines

        return headlines(self.ratings, self.campaign.settings, self.model)

    @property
    def paces(self) -> list[pace.Pace]:
        return pace.rater_paces(self.period, self.team.featured)

    @property
    def throughput(self) -> pace.Throughput | None:
        return pace.throughput(self.ratings, self.week, self.campaign.settings.zone)

    @property
    def repeats(self) -> list[repeats.SelfAgreement]:
        return repeats.self_agreement(self.log, self.team)

    @property
    def disputed(self) -> list[disputes.Dispute]:
        first_row = len(self.ratings) - len(self.period.current)
        return disputes.most_disputed(self.ratings, first_row, self.campaign.settings.media_url)

    @property
    def traits(self) -> list[setup.Trait]:
        return setup.traits(self.team)
