from dataclasses import replace
from datetime import timedelta

import pytest

from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement
from monitor.findings import Moment
from monitor.reports import report_page, weekly_summary
from monitor.reports.briefing import Briefing
from monitor.store.notes import Note
from tests.reports.builders import MONDAY, NOW, WEEK, answers, finding, ruled, text_of

DAY = timedelta(days=1)


@pytest.fixture
def campaign(read):
    return read(*(answers(name, "0110" * 15) for name in ("ann", "bob", "cy")))


def first_screen(campaign, week=WEEK, **more):
    return text_of(report_page(campaign, week=week, now=NOW, **more), "verdict")


def test_a_cleared_team_that_agrees_has_nothing_to_do(campaign):
    assert Briefing.of(ruled(campaign), WEEK).conclusion.tone == "clear"
    assert "Nothing. Carry on" in first_screen(ruled(campaign))


@pytest.mark.parametrize("unjudged", [["cy"], ["ann", "bob", "cy"]])
def test_not_enough_evidence_is_never_shown_as_healthy(campaign, unjudged):
    page = report_page(ruled(campaign, unjudged=unjudged), week=WEEK, now=NOW)
    assert 'class="verdict unknown"' in page
    assert "Carry on" not in page
    assert text_of(page, "raters").count("not enough evidence") == len(unjudged)


def test_an_empty_week_is_not_healthy(campaign):
    later = replace(WEEK, monday=WEEK.monday + 14 * DAY)
    assert Briefing.of(ruled(campaign), later).conclusion.tone == "unknown"
    assert "check that the sources still update" in first_screen(ruled(campaign), later)


def test_low_agreement_is_not_healthy_though_nobody_stands_out(read):
    campaign = ruled(read(answers("ann", "0011" * 20), answers("bob", "0101" * 20)))
    assert Briefing.of(campaign, WEEK).conclusion.tone == "info"
    assert "Agreement is low: alpha is 0.01" in first_screen(campaign)


def test_findings_on_one_rater_are_one_case_and_the_gravest_leads(campaign):
    findings = [
        finding("ann", kind="drift", severity="warning"),
        finding("bob", kind="streak", severity="warning"),
        finding("bob"),
    ]
    briefing = Briefing.of(ruled(campaign, *findings), WEEK)
    conclusion = briefing.conclusion
    assert conclusion.headline == "2 of 3 raters need attention"
    assert conclusion.detail == "Clear: cy."
    assert [(case.who, case.diagnoses) for case in conclusion.cases] == [
        ("bob", ["lenient", "streak"]),
        ("ann", ["drift"]),
    ]
    assert "Talk to bob. 6 Apr: bob shows a gap." in first_screen(briefing.campaign)


def test_the_first_chart_is_where_the_flagged_rater_differs(read):
    campaign = read(
        *(answers(name, "01" * 20, task_type="easy") for name in ("ann", "bob")),
        answers("ann", "0" * 40, first_item=40, task_type="hard"),
        answers("bob", "1" * 40, first_item=40, task_type="hard"),
    )
    [chart] = Briefing.of(ruled(campaign, finding("bob")), WEEK).evidence
    assert chart.title == "Present rate · hard"
    [chart] = Briefing.of(ruled(campaign, finding("bob", kind="rushing")), WEEK).evidence
    assert chart.title == "Time per rating"
    assert not Briefing.of(ruled(campaign, finding("bob", kind="streak")), WEEK).evidence


def test_a_findings_examples_link_to_their_clips(read):
    campaign = read(answers("bob", "0110"), media_url="https://example.org/{item}.wav")
    page = report_page(ruled(campaign, finding("bob", examples=("clip1",))), now=NOW)
    assert '<a href="https://example.org/clip1.wav">clip1</a>' in page


@pytest.mark.parametrize(
    ("logs", "advice"),
    [
        ([answers("ann", "01")], "Add a second rater"),
        ([answers("ann", "01"), answers("bob", "01", first_item=1)], "only 1 item in common"),
        ([answers("ann", "01"), answers("", "01")], "2 rows could not be used"),
    ],
)
def test_advice_covers_what_no_alert_would(read, logs, advice):
    assert advice in first_screen(read(*logs))


def test_a_past_week_shows_alerts_as_they_stood_then(campaign):
    gap, stale = finding("bob"), finding(kind="stale", fired=MONDAY + DAY)
    after = WEEK.end + DAY
    alerts = [
        Alert("gapid", gap, MONDAY, acknowledged=after, closed=after, closure="retired"),
        Alert("stale", stale, MONDAY + DAY, closed=after, closure="recovered"),
        Alert("later", finding(kind="health", fired=after), after),
    ]
    episodes = Briefing.of(ruled(campaign, gap), WEEK, alerts).still_open
    assert [(each.alert.id, each.alert.state) for each in episodes] == [
        ("gapid", "firing"),
        ("stale", "firing"),
    ]


@pytest.mark.parametrize("unjudged", [[], ["bob"]])
def test_a_retired_rater_is_shown_as_retired_and_no_longer_counts(campaign, unjudged):
    campaign = ruled(campaign, *[finding("bob")] * (not unjudged), unjudged=unjudged)
    retired = [Retirement("BOB", MONDAY + DAY)]
    page = report_page(campaign, week=WEEK, retired=retired, now=NOW)
    assert "No rater needs attention Clear: ann and cy. Retired: bob." in text_of(page, "verdict")
    assert "bob retired" in text_of(page, "raters")
    assert not Briefing.of(campaign, WEEK, retired=retired).questions[0].open_findings


def test_a_later_retirement_changes_nothing_in_a_past_week(campaign):
    retired = [Retirement("bob", WEEK.end)]
    assert "Talk to bob" in first_screen(ruled(campaign, finding("bob")), retired=retired)


def test_the_partner_of_a_retired_rater_is_neither_flagged_nor_cleared(campaign):
    pair = ruled(campaign, finding("ann", "bob", kind="agreement"))
    conclusion = Briefing.of(pair, WEEK, retired=[Retirement("bob", MONDAY)]).conclusion
    assert conclusion.headline == "No open alerts, but 1 of 2 raters cannot be judged yet"


def test_a_note_appears_only_from_its_own_week_on(campaign):
    notes = [
        Note("coaching", MONDAY + timedelta(minutes=5), "Went over ten clips", ("bob",)),
        Note("guideline", WEEK.end, "Second edition"),
    ]
    page = report_page(ruled(campaign), week=WEEK, notes=notes, now=NOW)
    assert "Went over ten clips" in text_of(page, "notes")
    assert "Coaching, 6 Apr : bob no clear change" in text_of(page, "verdict")
    assert "Second edition" not in page


def test_the_summary_gives_the_verdict_the_counts_and_the_steps(campaign):
    over = finding("ann", ended=Moment(9, MONDAY + DAY))
    assert weekly_summary(ruled(campaign, over, finding("bob")), week=WEEK) == [
        "1 of 3 raters needs attention. Clear: ann and cy.",
        "180 ratings from 3 raters in 2026-W15, against 0 the week before.",
        "bob shows a gap. Talk to bob.",
        "1 alert cleared this week.",
    ]


def test_without_times_the_weekly_summary_is_on_the_whole_log(read):
    campaign = read(answers("ann", "0110").drop(columns="created_at"))
    assert "4 ratings from 1 rater so far." in weekly_summary(campaign, week=WEEK)
    assert "No ratings" not in first_screen(campaign)


def test_guessing_comes_before_a_gap_of_the_same_severity(campaign):
    both = ruled(campaign, finding("bob"), finding("bob", kind="noise"))
    assert Briefing.of(both, WEEK).conclusion.cases[0].gravest.kind == "noise"
