"""What goes with a message on the channels that can take it: charts, the report, its thread."""

from collections.abc import Callable, Iterator

from monitor import pipeline
from monitor.alerts.messages import Message
from monitor.alerts.outbox import Envelope
from monitor.config import Settings
from monitor.notify.channel import Attachment, Conversation, Parcel
from monitor.store.alerts import load_alerts
from monitor.store.database import Database, open_store
from monitor.store.outbox import THREADS

MOST_CHARTS = 3


def pack(envelope: Envelope, settings: Settings, remark: Callable[[str], None]) -> Parcel:
    message = envelope.message
    with open_store(settings.database) as database:
        earlier = _conversations(database, message, settings)
    try:
        files = (*_charts(message, settings), *_page(message, settings))
    except Exception as error:  # an illustration is never a reason to hold back an alert
        remark(f"A message to {envelope.channel} goes without its files ({type(error).__name__}).")
        files = ()
    return Parcel(envelope, files, earlier)


def _conversations(
    database: Database, message: Message, settings: Settings
) -> tuple[Conversation, ...]:
    if message.purpose not in ("reminder", "closure"):
        return ()
    threads = [each for each in THREADS.load(database) if each.posted_to == settings.slack.channel]
    mentioned = {alert.id for alert in message.alerts}
    begun = {thread.ts: thread for thread in threads if thread.alert in mentioned}
    alerts = {alert.id: alert for alert in load_alerts(database)}
    return tuple(
        Conversation(thread, tuple(alerts[each.alert] for each in threads if each.ts == ts))
        for ts, thread in begun.items()
    )


def _charts(message: Message, settings: Settings) -> Iterator[Attachment]:
    """Of new alerts on raters, as against reminders and the monitor's news of itself."""
    news = [alert for alert in message.alerts if alert.is_open and alert.finding.raters]
    if not news or not message.is_announcement:
        return
    from monitor.reports import alert_chart

    with open_store(settings.database) as database:
        overview = pipeline.overview(database, settings)
    drawn: set[bytes] = set()
    for alert in news:
        chart = alert_chart(alert.finding, overview) if len(drawn) < MOST_CHARTS else None
        if chart and chart not in drawn:
            drawn.add(chart)
            yield Attachment(f"{alert.id}.png", "image/png", chart, alert.finding.summary)


def _page(message: Message, settings: Settings) -> Iterator[Attachment]:
    if message.page:
        content = (settings.output / message.page).read_bytes()
        yield Attachment(message.page, "text/html", content, message.title)
