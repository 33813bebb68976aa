import re
from datetime import timedelta

import pandas as pd
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from monitor.reports import rater_sheets, report_page
from monitor.simulate import Rushing, Scenario, Shift, Timing, simulate, voicenet_like
from tests.reports.builders import MONDAY, NOW, WEEK, answers, finding, ruled, text_of

UNDEFINED = re.compile(r"\b(nan|inf|None(?! is)|NaT)\b")


def test_a_full_log_fills_every_section(read, tmp_path):
    set_up = tmp_path / "raters.csv"
    set_up.write_text("rater,listening\nrater_0,earbuds\n")
    scenario = Scenario(
        raters=3, items=600, anchors=40, anchor_rounds=2, timing=Timing(), per_day=50
    )
    campaign = read(
        simulate(scenario, seed=1).frame(), raters_file=set_up, media_url="clips/{item}.mp3"
    )
    page = report_page(ruled(campaign, finding("rater_0")), week=WEEK, now=NOW)
    assert 'class="absent"' not in page
    assert "Alpha on anchors over time" in text_of(page, "agreement")
    assert "rater_0 earbuds rater_1 not recorded" in text_of(page, "setup")
    assert page.count("<audio") == 10


def test_the_audits_headlines_are_in_the_report(read):
    trust = text_of(report_page(read(voicenet_like().frame()), now=NOW), "trust")
    assert "Agreement is low" in trust
    assert "The task type alone predicts the majority label" in trust


def test_later_ratings_change_nothing_in_a_past_weeks_report(read):
    faults = (Shift(by=0.3, start=300), Rushing(rater=1, start=750))
    scenario = Scenario(
        raters=4,
        items=1000,
        anchors=30,
        anchor_rounds=3,
        joins={3: 800},
        timing=Timing(),
        per_day=50,
        faults=faults,
    )
    log = simulate(scenario, seed=1).frame()
    by_then = log[log.created_at < WEEK.end.replace(tzinfo=None)]
    assert 0 < len(by_then) < len(log)
    then, since = read(by_then), read(log, until=WEEK.end)
    assert report_page(since, week=WEEK, now=NOW) == report_page(then, week=WEEK, now=NOW)


def test_a_report_on_300_raters_leads_with_the_flagged_and_stays_small(read):
    scenario = Scenario(
        raters=300,
        items=3000,
        raters_per_item=4,
        anchors=10,
        anchor_rounds=2,
        timing=Timing(),
        per_day=5,
    )
    campaign = read(simulate(scenario, seed=1).frame())
    flagged = [finding(f"rater_{number}") for number in range(200, 300)]
    page = report_page(ruled(campaign, *flagged), week=WEEK, now=NOW)
    assert len(page.encode()) < 2_000_000
    shown, folded = text_of(page, "raters").split("288 more raters")
    assert (shown.count("lenient"), folded.count("lenient")) == (12, 88)
    assert "how raters are spread" in folded


def test_each_question_has_a_part_and_one_with_an_alert_comes_first(read):
    logs = [answers(name, "0110", asks=asks) for name in ("ann", "bob") for asks in ("age", "mood")]
    campaign = read(*logs, question_column="asks")
    page = report_page(ruled(campaign, finding("bob", question="mood")), now=NOW)
    assert re.findall(r"<summary>(age|mood)", page) == ["mood", "age"]


def test_the_set_up_has_the_raters_of_every_question(read, tmp_path):
    set_up = tmp_path / "raters.csv"
    set_up.write_text("rater,listening\nann,earbuds\nbob,speakers\n")
    logs = [answers("ann", "01", asks="age"), answers("bob", "01", asks="mood")]
    page = report_page(read(*logs, question_column="asks", raters_file=set_up), now=NOW)
    assert "ann earbuds bob speakers" in text_of(page, "setup")


def test_rejected_rows_are_grouped_by_reason(read):
    page = report_page(read(answers("ann", "01"), answers("", "011")), now=NOW)
    assert "3 rows like this one" in text_of(page, "data")


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture],
    max_examples=12,
    phases=[Phase.generate],
)
@given(
    labels=st.sampled_from([("absent", "present"), ("1", "2", "5"), ("cat", "dog", "eel")]),
    rows=st.lists(
        st.tuples(*map(st.integers, [0] * 5, [14, 5, 1, 2, 20])), min_size=1, max_size=40
    ),
    timed=st.booleans(),
    week=st.sampled_from([None, WEEK, WEEK.previous]),
)
def test_any_small_log_gives_pages_with_no_undefined_figure(read, labels, rows, timed, week):
    log = pd.DataFrame(
        (
            f"r{rater}",
            f"i{item}",
            f"t{kind}",
            labels[label % len(labels)],
            MONDAY + timedelta(day - 5),
        )
        for rater, item, kind, label, day in rows
    ).set_axis(["rater", "item", "task_type", "label", "created_at"], axis=1)
    week = week if timed else None
    campaign = read(log if timed else log.drop(columns="created_at"), until=week and week.end)
    pages = [
        report_page(campaign, week=week, now=NOW),
        *dict(rater_sheets(campaign, week=week, now=NOW)).values(),
    ]
    assert not UNDEFINED.findall("".join(pages))
