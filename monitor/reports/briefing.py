"""What a lead must know of a week: the report's first screen, and its summary in messages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from monitor.alerts import Alert
from monitor.alerts.alert import identity
from monitor.calibration import Effect, note_effect
from monitor.campaign import Campaign
from monitor.reports.palette import rater_colours
from monitor.reports.question import Question
from monitor.reports.verdict import Conclusion, Episode, conclude
from monitor.reports.week import Week
from monitor.store.notes import Note
from monitor.wording import counted

CASES_IN_SUMMARY = 3


@dataclass(frozen=True)
class Briefing:
    """For a week, the campaign must have been read up to that week's end."""

    campaign: Campaign
    week: Week | None
    alerts: Sequence[Alert] = ()
    all_notes: Sequence[Note] = ()

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in self.all_notes if not self.week or note.time < self.week.end]

    @cached_property
    def questions(self) -> list[Question]:
        """Those with ratings, and first those with an open finding."""
        campaign = self.campaign
        colours = rater_colours(campaign.verdicts, (each.codebook for each in campaign.questions))
        questions = [
            Question(ratings, campaign, self.week, self.notes, colours)
            for ratings in campaign.questions
            if len(ratings)
        ]
        return sorted(questions, key=lambda question: not question.open_findings)

    @cached_property
    def episodes(self) -> list[Episode]:
        """Every finding with its alert, and the job's open alerts about itself."""
        week = self.week
        raised = {
            identity(alert.finding): alert
            for alert in self.alerts
            if not week or (alert.finding.fired.time or alert.opened) < week.end
        }
        episodes = [
            Episode(finding, None if finding.ended else raised.get(identity(finding)))
            for finding in self.campaign.findings
        ]
        own = [each for each in raised.values() if each.finding.kind in ("stale", "health")]
        return episodes + [Episode(alert.finding, alert) for alert in own if alert.is_open]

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
        still_open = [
            episode
            for episode in self.episodes
            if not episode.finding.ended
            and not (episode.alert and episode.alert.closure == "retired")
        ]
        conclusion = conclude(still_open, self.campaign.verdicts)
        if self.week and not self.ratings and not conclusion.cases:
            detail = f"Before it: {conclusion.detail}" if conclusion.detail else ""
            return replace(
                conclusion, tone="unknown", headline="No ratings this week", detail=detail
            )
        return conclusion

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
        """Each note, latest first, with what followed it on each question."""
        return [
            (
                note,
                [
                    effect
                    for question in self.questions
                    for effect in note_effect(question.log, note, question.findings, self.notes)
                ],
            )
            for note in reversed(self.notes)
        ]


def weekly_summary(
    campaign: Campaign, *, week: Week, alerts: Sequence[Alert] = (), notes: Sequence[Note] = ()
) -> list[str]:
    """A few plain lines, which hold text from the log: the channel must escape them."""
    briefing = Briefing(campaign, week, alerts, notes)
    conclusion = briefing.conclusion
    lines = [
        f"{conclusion.headline}. {conclusion.detail}".strip(),
        f"{counted(briefing.ratings, 'rating')} from {counted(briefing.active_raters, 'rater')} "
        f"in {week}, against {briefing.ratings_before:,} the week before.",
    ]
    for case in conclusion.cases[:CASES_IN_SUMMARY]:
        lines.append(f"{case.gravest.summary} {case.gravest.next_step}")
    if more := len(conclusion.cases[CASES_IN_SUMMARY:]):
        lines.append(f"The report has {counted(more, 'more case')}.")
    if cleared := len(briefing.cleared):
        lines.append(f"{counted(cleared, 'alert')} cleared this week.")
    shifts = [question.shift_in_words for question in briefing.questions if question.shift]
    effects = [
        effect.summary
        for note, effects in briefing.effects
        if note.time >= week.previous.start
        for effect in effects
    ]
    return lines + shifts[:1] + effects[:2]
