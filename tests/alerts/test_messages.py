from dataclasses import replace

from monitor.alerts.messages import announcements, closures, reminders
from tests.alerts.samples import HOUR, NOW, alert, resolved


def announce(alerts, *, known=(), first_look=False):
    told, fresh = [each.id for each in known], [each.id for each in alerts]
    return announcements([*known, *alerts], told, fresh=fresh, first_look=first_look)


def shape(messages):
    return [(message.purpose, len(message.alerts)) for message in messages]


def test_related_findings_about_one_rater_arrive_as_one_message():
    pair = alert("bo+ann", "anchor-agreement", raters=("bo", "ann"))
    on_ann, on_cy = announce([alert(), alert("ann", "rushing"), pair, alert("cy")])
    assert on_ann.alerts == (alert(), alert("ann", "rushing"), pair)
    assert on_cy.alerts == (alert("cy"),)


def test_a_later_finding_recalls_what_is_open_on_that_rater():
    [message] = announce([alert("ann", "rushing")], known=[alert(), alert("bo")])
    assert (message.alerts, message.related) == ((alert("ann", "rushing"),), (alert(),))


def test_an_alert_is_announced_once():
    assert announce([], known=[alert()]) == []


def test_a_long_history_or_a_crowd_is_one_digest():
    history = [alert(), resolved(alert("bo"))]
    assert shape(announce(history, first_look=True)) == [("digest", 2)]
    assert shape(announce([alert(f"rater_{n}") for n in range(300)])) == [("digest", 300)]


def test_a_new_channel_hears_of_what_is_open_and_not_of_the_past():
    alerts = [alert(), alert("bo"), resolved(alert("cy"))]
    assert shape(announcements(alerts, (), fresh=(), first_look=False)) == [("digest", 2)]


def test_reminders_wait_for_their_interval_and_stop_on_acknowledgement():
    alerts = [alert(), alert("ann", "rushing"), replace(alert("bo"), acknowledged=NOW)]
    told = {each.id: NOW for each in alerts} | {alerts[1].id: NOW + 20 * HOUR}
    assert reminders(alerts, told, NOW + 23 * HOUR, 24 * HOUR) == []
    assert shape(reminders(alerts, told, NOW + 24 * HOUR, 24 * HOUR)) == [("reminder", 2)]


def test_only_a_channel_that_heard_of_an_alert_hears_of_its_end():
    alerts = [resolved(alert()), resolved(alert("bo"))]
    [message] = closures(alerts, [alert().id])
    assert message.alerts == (alerts[0],)


def test_a_resolution_does_not_hide_what_is_still_open_on_that_rater():
    alerts = [resolved(alert()), alert("ann", "rushing")]
    [message] = closures(alerts, [each.id for each in alerts])
    assert message.related == (alerts[1],)
