"""Updating the alerts and queueing the messages that are due. Call it inside a transaction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from monitor.alerts import Alert
from monitor.alerts.lifecycle import follow_conditions, follow_episodes
from monitor.alerts.messages import Mention, Message, announcements, closures, reminders
from monitor.alerts.outbox import Envelope
from monitor.config import Settings
from monitor.findings import Finding
from monitor.job import watch
from monitor.job.rules_file import Rules
from monitor.notify.channels import Channel, channels_on
from monitor.store.alerts import RETIREMENTS, SILENCES, load_alerts, save_changes
from monitor.store.database import Database
from monitor.store.job_state import JobState
from monitor.store.outbox import MENTIONS, OUTBOX, enqueue, load_waiting

# A missing variable can turn a channel off by mistake, so its messages are not dropped at once.
KEEP_FOR_CHANNEL_THAT_IS_OFF = timedelta(weeks=1)


@dataclass(frozen=True)
class Review:
    alerts: tuple[Alert, ...]
    fresh: frozenset[str]  # the ids of those that were made just now
    has_changed: bool


def review(
    database: Database,
    rules: Rules,
    state: JobState,
    episodes: Sequence[Finding] | None,
    now: datetime,
    *,
    first_look: bool = False,
) -> Review:
    """With no `episodes` the ratings hold no news, and only the monitor itself is looked at."""
    settings = rules.settings
    expired = [silence for silence in SILENCES.load(database) if silence.until <= now]
    SILENCES.delete(database, expired)
    waiting = _waiting_on_live_channels(database, settings, now)

    alerts = before = load_alerts(database)
    if episodes is not None:
        retired = RETIREMENTS.load(database)
        alerts = follow_episodes(alerts, episodes, rules=settings.rules, retired=retired, now=now)
    conditions = watch.conditions(rules, state, waiting, now)
    alerts = follow_conditions(alerts, conditions, rules=settings.rules, now=now)
    if has_changed := save_changes(database, before, alerts):
        alerts = load_alerts(database)  # new ones may fall under a silence

    fresh = frozenset(alert.id for alert in alerts[len(before) :])
    for channel in channels_on(settings):
        is_behind = any(envelope.channel == channel.name for envelope in waiting)
        _queue(database, channel, settings, alerts, fresh, now, first_look, is_behind)
    return Review(alerts, fresh, has_changed or bool(expired))


def _waiting_on_live_channels(
    database: Database, settings: Settings, now: datetime
) -> list[Envelope]:
    live = {channel.name for channel in channels_on(settings)}
    waiting = load_waiting(database, now)
    stranded = [each for each in waiting if each.channel not in live]
    OUTBOX.delete(database, [e for e in stranded if now - e.queued > KEEP_FOR_CHANNEL_THAT_IS_OFF])
    return [each for each in waiting if each.channel in live]


def _queue(
    database: Database,
    channel: Channel,
    settings: Settings,
    alerts: Sequence[Alert],
    fresh: Collection[str],
    now: datetime,
    first_look: bool,
    is_behind: bool,
) -> None:
    told = {each.alert: each.at for each in MENTIONS.load(database) if each.channel == channel.name}
    audible = [alert for alert in alerts if not alert.is_silenced(now)]
    routed = [alert for alert in audible if _is_for(channel, alert.finding, settings)]
    messages: list[Message] = [
        *closures(audible, told),
        *announcements(routed, told, fresh=fresh, first_look=first_look),
        # Reminders would only pile up behind messages that cannot be delivered.
        *([] if is_behind else reminders(routed, told, now, settings.repeat_after)),
    ]
    enqueue(database, channel.name, messages, now)
    mentions = {
        Mention(channel.name, alert.id, now): alert.is_open
        for message in messages
        for alert in message.alerts
    }
    MENTIONS.save(database, [mention for mention, is_open in mentions.items() if is_open])
    MENTIONS.delete(database, [mention for mention, is_open in mentions.items() if not is_open])


def _is_for(channel: Channel, finding: Finding, settings: Settings) -> bool:
    is_about_itself = finding.kind == "health" and finding.subject == channel.name
    return not is_about_itself and channel.route(settings).accepts(finding.severity, finding.kind)
