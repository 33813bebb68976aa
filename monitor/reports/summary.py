"""A week in a few lines, for messages."""

from collections.abc import Collection, Sequence

from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement
from monitor.campaign import Campaign
from monitor.reports.briefing import Briefing
from monitor.reports.week import Week
from monitor.store.notes import Note
from monitor.wording import counted

MAX_CASES = 3
MAX_ADVICE = 2
MAX_EFFECTS = 2


def weekly_summary(
    campaign: Campaign,
    *,
    week: Week,
    alerts: Sequence[Alert] = (),
    notes: Sequence[Note] = (),
    retired: Collection[Retirement] = (),
) -> list[str]:
    """Plain lines, which hold text from the log: the channel must escape them."""
    briefing = Briefing.of(campaign, week, alerts, notes, retired)
    conclusion = briefing.conclusion
    against = f"in {week}, against {briefing.ratings_before:,} the week before."
    lines = [
        f"{conclusion.headline}. {conclusion.detail}".strip(),
        f"{counted(briefing.ratings, 'rating')} from {counted(briefing.active_raters, 'rater')} "
        + (against if briefing.week else "so far."),
        *(
            f"{case.gravest.summary} {case.gravest.next_step}"
            for case in conclusion.cases[:MAX_CASES]
        ),
    ]
    if more := len(conclusion.cases[MAX_CASES:]):
        lines.append(f"The report has {counted(more, 'more case')}.")
    if cleared := len(briefing.cleared):
        lines.append(
            f"{counted(cleared, 'alert')} cleared {'this week' if briefing.week else 'so far'}."
        )
    lines += [f"{each.reason} {each.step}" for each in briefing.advice[:MAX_ADVICE]]
    return lines + [
        f"After the {note.kind} note: {effect.verdict}. {effect.summary}"
        for note, effect in briefing.recent_effects[:MAX_EFFECTS]
    ]
