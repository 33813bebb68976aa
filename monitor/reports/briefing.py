"""What a lead must know of a week: the report's first screen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement, has_left
from monitor.calibration.effects import note_effect
from monitor.calibration.verdicts import Effect
from monitor.campaign import Campaign
from monitor.reports.advice import Advice, advise
from monitor.reports.cases import Episode, as_they_stood, with_alerts
from monitor.reports.chart import Chart
from monitor.reports.evidence import evidence_charts, example_links
from monitor.reports.palette import rater_colours
from monitor.reports.period import has_weeks
from monitor.reports.question import Question
from monitor.reports.sections.traits import SetUp, describe_set_up
from monitor.reports.standing import Standing, settle
from monitor.reports.team import MAX_QUESTIONS_IN_FULL
from monitor.reports.verdict import Conclusion, conclude
from monitor.reports.week import Week
from monitor.store.notes import Note

MAX_NOTES = 30


@dataclass(frozen=True)
class Briefing:
    """For a week, the campaign must have been read up to that week's end."""

    campaign: Campaign
    week: Week | None
    alerts: Sequence[Alert]
    notes: Sequence[Note]
    retired: Collection[Retirement]

    @classmethod
    def of(
        cls,
        campaign: Campaign,
        week: Week | None,
        alerts: Sequence[Alert] = (),
        notes: Sequence[Note] = (),
        retired: Collection[Retirement] = (),
    ) -> Self:
        """The alerts, notes and retirements as they stood at the week's end."""
        if not week or not has_weeks(campaign):
            return cls(campaign, None, alerts, notes, retired)
        written = [note for note in notes if note.time < week.end]
        gone = [each for each in retired if each.at < week.end]
        return cls(campaign, week, as_they_stood(alerts, week.end), written, gone)

    @cached_property
    def questions(self) -> list[Question]:
        """Those with ratings, and first those with an open finding."""
        campaign = self.campaign
        colours = rater_colours(campaign.verdicts, (each.codebook for each in campaign.questions))
        still_open = [episode.finding for episode in self.still_open]
        questions = [
            Question(ratings, campaign, self.week, self.notes, still_open, self.standings, colours)
            for ratings in campaign.questions
            if len(ratings)
        ]
        return sorted(questions, key=lambda question: not question.open_findings)

    @property
    def in_full(self) -> list[Question]:
        return self.questions[:MAX_QUESTIONS_IN_FULL]

    @cached_property
    def still_open(self) -> list[Episode]:
        return [
            episode
            for episode in with_alerts(self.campaign.findings, self.alerts)
            if episode.is_open and not has_left(episode.finding, self.retired)
        ]

    @cached_property
    def standings(self) -> list[Standing]:
        return settle(self.campaign.verdicts, self.still_open, self.retired)

    @property
    def cleared(self) -> list[Episode]:
        """The episodes that ended in the period, latest first."""
        week = self.week
        return [
            Episode(finding)
            for finding in reversed(self.campaign.findings)
            if (end := finding.ended) and (not week or (end.time and end.time in week))
        ]

    @cached_property
    def conclusion(self) -> Conclusion:
        found = conclude(self.still_open, self.standings)
        if found.cases:
            idle = "No ratings arrived this week. " if self.is_idle else ""
            return replace(found, detail=(idle + found.detail).strip())
        if self.is_idle:
            return replace(found, tone="unknown", headline="No ratings this week", detail="")
        if found.tone == "clear" and any(each.agreement_is_low for each in self.in_full):
            return replace(found, tone="info", headline="No rater stands out, but agreement is low")
        return found

    @cached_property
    def advice(self) -> list[Advice]:
        return list(advise(self.in_full, self.campaign.ledger, is_idle=self.is_idle))

    @property
    def evidence(self) -> list[Chart]:
        return evidence_charts(self.conclusion.cases, self.questions)

    @property
    def links(self) -> dict[str, str]:
        return example_links(self.conclusion.cases, self.questions)

    @property
    def set_up(self) -> SetUp:
        return describe_set_up([question.team for question in self.in_full])

    @property
    def is_idle(self) -> bool:
        return bool(self.week) and not self.ratings

    @property
    def ratings(self) -> int:
        return sum(len(question.period.current) for question in self.questions)

    @property
    def ratings_before(self) -> int:
        return sum(len(question.period.earlier) for question in self.questions)

    @cached_property
    def active_raters(self) -> int:
        return len({name for question in self.questions for name in question.active_raters})

    @cached_property
    def effects(self) -> list[tuple[Note, list[Effect]]]:
        """The latest notes, latest first, each with what followed it on each question."""
        return [(note, self._effects_of(note)) for note in reversed(self.notes[-MAX_NOTES:])]

    @property
    def recent_effects(self) -> list[tuple[Note, Effect]]:
        """Of the notes written in this week and the last, or in the whole log."""
        return [
            (note, effect)
            for note, effects in self.effects
            if not self.week or note.time >= self.week.previous.start
            for effect in effects
        ]

    def _effects_of(self, note: Note) -> list[Effect]:
        return [
            effect
            for question in self.questions
            for effect in note_effect(question.log, note, question.findings, self.notes)
        ]
