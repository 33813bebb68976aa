from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.alerts.lifecycle import Retirement, follow_conditions, follow_episodes
from monitor.findings import Moment
from tests.alerts.samples import HOUR, NOW, alert, finding, moment


def after(*looks, rules=("rater-gap",), retired=(), alerts=()):
    for hours, episodes in enumerate(looks):
        now = NOW + hours * HOUR
        alerts = follow_episodes(alerts, episodes, rules=rules, retired=retired, now=now)
    return alerts


def states(alerts):
    return [each.closure or each.state for each in alerts]


def test_an_alert_is_its_rule_and_subject_whatever_the_figures():
    [first] = after([finding()])
    [later] = after([finding()], [finding("Ann", fired=140, summary="Other figures.")])
    assert (later.id, later.opened) == (first.id, first.opened)
    assert later.finding.summary == "Other figures."


def test_the_same_rater_on_another_question_is_another_alert():
    assert len(after([finding(question="anger"), finding(question="joy")])) == 2


def test_it_is_resolved_by_evidence_and_a_relapse_is_a_new_alert():
    over = finding(ended=300)
    alerts = after([finding()], [over], [over], [over, finding(fired=500)])
    assert states(alerts) == ["recovered", "firing"]
    assert alerts[0].id != alerts[1].id


def test_a_recovery_and_relapse_between_two_looks_is_no_news():
    assert states(after([finding()], [finding(ended=300), finding(fired=500)])) == ["firing"]


def test_a_finding_that_vanishes_is_withdrawn_and_never_called_resolved():
    [withdrawn] = after([finding()], [])
    assert (withdrawn.state, withdrawn.closure) == ("closed", "withdrawn")
    assert states(after([finding()], [], rules=())) == ["rule removed"]


def test_an_earlier_episodes_end_does_not_resolve_a_later_one():
    over = finding(ended=300)
    assert states(after([over, finding(fired=500)], [over])) == ["recovered", "withdrawn"]


def test_late_rows_that_renumber_an_old_episode_do_not_bring_it_back():
    over = finding(ended=300)
    renumbered = replace(over, fired=Moment(900, moment(100).time))
    assert states(after([over], [renumbered])) == ["recovered"]


def test_an_acknowledgement_outlasts_new_figures():
    known = replace(alert(), acknowledged=NOW)
    assert states(after([finding(fired=120)], alerts=[known])) == ["acknowledged"]


@pytest.mark.parametrize(
    ("raters", "state"),
    [
        (("ann",), "retired"),
        (("ann", "bo"), "retired"),
        (("ann", "bo", "cy"), "firing"),
        ((), "firing"),
    ],
)
def test_retiring_a_rater_closes_the_alerts_that_depend_on_them(raters, state):
    episode = finding(raters=raters)
    alerts = after([episode], [episode], alerts=after([episode]), retired=[Retirement("ANN", NOW)])
    assert states(alerts) == [state]


def test_the_monitors_own_alerts_and_those_on_raters_leave_each_other_alone():
    stale = finding(rule="stale-feed", kind="stale", raters=())
    alerts = follow_conditions(after([finding()]), [stale], rules=["stale-feed"], now=NOW)
    assert states(after([finding()], alerts=alerts)) == ["firing", "firing"]
    ended = follow_conditions(alerts, [], rules=["stale-feed"], now=NOW)
    assert states(ended) == ["firing", "recovered"]


def test_as_a_dictionary_it_is_its_finding_and_its_state():
    described = alert().to_dict()
    assert described.items() >= finding().to_dict().items()
    assert (described["state"], described["opened"]) == ("firing", NOW.isoformat())


@given(st.sets(st.integers(2, 60), max_size=9), st.sets(st.integers(1, 60), max_size=9))
def test_however_often_it_looks_an_alert_is_open_exactly_while_an_episode_is(turns, looks):
    edges = sorted(turns)
    spans = list(zip(edges[::2], [*edges[1::2], 99], strict=False))
    alerts = ()
    for seen in sorted(looks):
        episodes = [
            finding(fired=start, ended=end if end <= seen else None)
            for start, end in spans
            if start <= seen
        ]
        alerts = after(episodes, alerts=alerts)
        assert after(episodes, alerts=alerts) == alerts
        assert sum(each.is_open for each in alerts) == sum(not each.ended for each in episodes)
        assert len({each.id for each in alerts}) == len(alerts) <= len(episodes)
