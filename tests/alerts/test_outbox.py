from datetime import timedelta

from monitor.alerts.messages import Message
from monitor.alerts.outbox import LONGEST_BACKOFF, Envelope, Setback
from tests.alerts.samples import HOUR, NOW

FRESH = Envelope.sealing(Message("notice"), "slack", NOW)


def test_the_back_off_doubles_up_to_a_limit():
    envelope, waits = FRESH, []
    for _ in range(2000):
        envelope = envelope.failed(Setback("temporary", "503"), NOW)
        waits.append(envelope.retry_at - NOW)
    assert [wait.seconds for wait in waits[:4]] == [2, 4, 8, 16]
    assert waits[-1] == max(waits) == LONGEST_BACKOFF


def test_an_eager_sender_skips_our_wait_and_keeps_the_servers():
    ours = FRESH.failed(Setback("temporary", "503"), NOW)
    theirs = FRESH.failed(Setback("temporary", "429", wait_seconds=60), NOW)
    assert ours.is_due(NOW, eager=True)
    assert not ours.is_due(NOW, eager=False)
    assert not theirs.is_due(NOW + timedelta(seconds=59), eager=True)
    assert theirs.is_due(NOW + timedelta(seconds=60), eager=False)


def test_an_absurd_retry_after_is_cut_to_a_day():
    failed = FRESH.failed(Setback("temporary", "429", float("inf")), NOW)
    assert failed.retry_at == NOW + 24 * HOUR


def test_an_outage_is_reported_once_it_lasts_and_is_never_given_up_on():
    failed = FRESH.failed(Setback("temporary", "503"), NOW)
    assert not failed.is_stuck(NOW)
    assert failed.is_stuck(NOW + HOUR)
    assert not failed.is_hopeless(NOW + 10_000 * HOUR)
