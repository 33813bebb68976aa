"""What a lead must know of a week: the report's first screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from typing import Self

from monitor.alerts import Alert
from monitor.alerts.alert import identity
from monitor.alerts.lifecycle import OWN_KINDS
from monitor.calibration.effects import note_effect
from monitor.calibration.timeline import scope
from monitor.calibration.verdicts import Effect
from monitor.campaign import Campaign
from monitor.findings import Finding, RaterVerdict
from monitor.reports.advice import Advice, advise
from monitor.reports.chart import Chart
from monitor.reports.media import example_links
from monitor.reports.palette import rater_colours
from monitor.reports.period import has_weeks
from monitor.reports.question import Question
from monitor.reports.team import MAX_QUESTIONS_IN_FULL
from monitor.reports.verdict import Conclusion, Episode, conclude, settle
from monitor.reports.week import Week
from monitor.store.notes import Note

MAX_FINDINGS_LINKED = 20
MAX_NOTES = 30
_RATE_KINDS = ("gap", "drift", "team_shift")


@dataclass(frozen=True)
class Briefing:
    """For a week, the campaign must have been read up to that week's end."""

    campaign: Campaign
    week: Week | None
    alerts: Sequence[Alert]
    notes: Sequence[Note]

    @classmethod
    def of(
        cls,
        campaign: Campaign,
        week: Week | None,
        alerts: Sequence[Alert] = (),
        notes: Sequence[Note] = (),
    ) -> Self:
        """The alerts and notes as they stood at the week's end."""
        if not week or not has_weeks(campaign):
            return cls(campaign, None, alerts, notes)
        written = [note for note in notes if note.time < week.end]
        return cls(campaign, week, _as_they_stood(alerts, week.end), written)

    @cached_property
    def questions(self) -> list[Question]:
        """Those with ratings, and first those with an open finding."""
        campaign = self.campaign
        colours = rater_colours(campaign.verdicts, (each.codebook for each in campaign.questions))
        questions = [
            Question(ratings, campaign, self.week, self.notes, self.verdicts, colours)
            for ratings in campaign.questions
            if len(ratings)
        ]
        return sorted(questions, key=lambda question: not question.open_findings)

    @property
    def in_full(self) -> list[Question]:
        return self.questions[:MAX_QUESTIONS_IN_FULL]

    @cached_property
    def episodes(self) -> list[Episode]:
        """Every finding with its alert, and the job's open alerts about itself."""
        latest = {identity(alert.finding): alert for alert in self.alerts}
        episodes = [
            Episode(finding, None if finding.ended else latest.get(identity(finding)))
            for finding in self.campaign.findings
        ]
        own = [each for each in latest.values() if each.finding.kind in OWN_KINDS]
        return episodes + [Episode(alert.finding, alert) for alert in own if alert.is_open]

    @cached_property
    def still_open(self) -> list[Episode]:
        return [
            episode
            for episode in self.episodes
            if not episode.finding.ended
            and not (episode.alert and episode.alert.closure == "retired")
        ]

    @cached_property
    def verdicts(self) -> list[RaterVerdict]:
        return settle(self.campaign.verdicts, self.still_open)

    @property
    def cleared(self) -> list[Episode]:
        """The episodes that ended in the period, latest first."""
        week = self.week
        return [
            episode
            for episode in reversed(self.episodes)
            if (end := episode.finding.ended) and (not week or (end.time and end.time in week))
        ]

    @cached_property
    def conclusion(self) -> Conclusion:
        found = conclude(self.still_open, self.verdicts)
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
        idle = Advice(
            "If work was expected, check that the sources still update.",
            "No ratings arrived this week. The figures below are from earlier weeks.",
            "data",
        )
        return [idle] * self.is_idle + list(advise(self.in_full, self.campaign.ledger))

    @property
    def evidence(self) -> list[Chart]:
        """A chart of the gravest finding on rates, and one of pace if someone is rushing."""
        charts: dict[str, Chart] = {}
        for question, finding in self._gravest_first():
            named = [rater for rater in question.team.flagged if rater.name in finding.raters]
            about = question.name if len(self.questions) > 1 else ""
            if finding.kind in _RATE_KINDS and named and "rates" not in charts:
                chart = question.trends.telling(named[0], scope(question.log, finding))
                charts["rates"] = chart.titled(about, question.team.title, chart.title)
            elif finding.kind == "rushing" and "pace" not in charts and question.pace_trend:
                charts["pace"] = question.pace_trend.titled(about, question.pace_trend.title)
        return list(charts.values())

    @property
    def links(self) -> dict[str, str]:
        """The addresses of the gravest findings' example items, by name."""
        pattern = self.campaign.settings.media_url
        return {
            name: url
            for question, finding in islice(self._gravest_first(), MAX_FINDINGS_LINKED)
            for name, url in example_links(question.log, finding, pattern).items()
        }

    def _gravest_first(self) -> Iterator[tuple[Question, Finding]]:
        by_name = {question.name: question for question in self.questions}
        for case in self.conclusion.cases:
            for episode in case.episodes:
                if question := by_name.get(episode.finding.question):
                    yield question, episode.finding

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
        return [
            (
                note,
                [
                    effect
                    for question in self.questions
                    for effect in note_effect(question.log, note, question.findings, self.notes)
                ],
            )
            for note in reversed(self.notes[-MAX_NOTES:])
        ]

    @property
    def recent_effects(self) -> list[tuple[Note, Effect]]:
        """Of the notes written in this week and the last, or in the whole log."""
        return [
            (note, effect)
            for note, effects in self.effects
            if not self.week or note.time >= self.week.previous.start
            for effect in effects
        ]


def _as_they_stood(alerts: Sequence[Alert], moment: datetime) -> list[Alert]:
    """Without what happened to them from that moment on. When a silence began is not kept."""

    def by_then(time: datetime | None) -> datetime | None:
        return time if time and time < moment else None

    return [
        replace(
            alert,
            acknowledged=by_then(alert.acknowledged),
            closed=by_then(alert.closed),
            closure=alert.closure if by_then(alert.closed) else None,
            silenced_until=None,
        )
        for alert in alerts
        if by_then(alert.finding.fired.time or alert.opened)
    ]
