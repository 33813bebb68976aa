"""The steps of a run that use the database, and the pages that follow from them."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from monitor import pipeline
from monitor.alerts import Alert
from monitor.alerts.lifecycle import Retirement
from monitor.alerts.messages import Message
from monitor.alerts.outbox import Envelope
from monitor.config import Settings
from monitor.job import watch
from monitor.job.files import replace_file
from monitor.job.review import Review, review
from monitor.job.rules_file import Rules
from monitor.notify.channel import ALERT_PAGE
from monitor.notify.channels import channels_on
from monitor.store.alerts import RETIREMENTS
from monitor.store.database import Database, open_store, transaction
from monitor.store.job_state import JobState, Rows, load_state, save_state
from monitor.store.outbox import enqueue, load_waiting
from monitor.wording import listed

if TYPE_CHECKING:
    from monitor.campaign import Overview

THOROUGH_EVERY = timedelta(days=1)
STATUS_PAGE = "status.html"


@dataclass(frozen=True)
class Standing:
    """What the rest of a run needs once the store is closed."""

    state: JobState
    alerts: tuple[Alert, ...]
    fresh: frozenset[str]  # the ids of the alerts that were made just now
    waiting: tuple[Envelope, ...]
    retired: tuple[Retirement, ...]
    overview: "Overview | None"  # present when the pages must be written


def take_in(rules: Rules, now: datetime, *, redo_pages: bool) -> tuple[Rows, Standing]:
    """New ratings, read positions, alerts and their messages are stored together or not at all."""
    settings = rules.settings
    with open_store(settings.database, create=True) as database:
        old = load_state(database, now)
        thorough = not old.last_thorough or abs(now - old.last_thorough) >= THOROUGH_EVERY
        intake = pipeline.collect(database, settings, thorough=thorough)
        with transaction(database):
            progress = pipeline.advance(database, intake, settings, thorough=thorough)
            rows = Rows(progress.new_ratings + progress.new_rejected, progress.new_rejected)
            state = watch.note_intake(old, rows, intake.failures, now)
            overview = progress.overview
            if not overview and (redo_pages or old.has_news or state.failures != old.failures):
                overview = pipeline.overview(database, settings)
            if overview:
                state = watch.note_totals(state, overview.ledger.ratings, overview.ledger.rejected)
            checked = now if thorough else old.last_thorough
            state = replace(state, last_thorough=checked, has_news=False)
            episodes = overview.findings if overview else None
            reviewed = review(database, rules, state, episodes, now, first_look=not old.ratings)
            if progress.new_labels and old.ratings:
                _announce_labels(database, settings, progress.new_labels, now)
            standing = _standing(database, settings, state, reviewed, overview, now)
            # With mail to send, write in any case: what cannot be recorded must not be sent.
            if state != old or standing.waiting:
                save_state(database, state)
    return rows, standing


def look_again(rules: Rules, now: datetime) -> Standing:
    """After sending, so that the other channels hear at once of one that has failed."""
    with open_store(rules.settings.database) as database, transaction(database):
        state = load_state(database, now)
        reviewed = review(database, rules, state, None, now)
        return _standing(database, rules.settings, state, reviewed, None, now)


def write_pages(standing: Standing, now: datetime) -> None:
    if not (overview := standing.overview):
        return
    from monitor import reports

    settings, alerts, failures = overview.settings, standing.alerts, standing.state.failures
    problems = [watch.describe_failures(failures)] if failures else []
    replace_file(
        settings.output / ALERT_PAGE, reports.alert_page(settings, alerts, now=now).encode()
    )
    status = reports.status_page(
        overview, alerts, problems=problems, retired=standing.retired, now=now
    )
    replace_file(settings.output / STATUS_PAGE, status.encode())


def _standing(
    database: Database,
    settings: Settings,
    state: JobState,
    reviewed: Review,
    overview: "Overview | None",
    now: datetime,
) -> Standing:
    is_missing = not all((settings.output / name).exists() for name in (STATUS_PAGE, ALERT_PAGE))
    if not overview and (reviewed.has_changed or is_missing):
        overview = pipeline.overview(database, settings)
    waiting, retired = load_waiting(database, now), RETIREMENTS.load(database)
    return Standing(state, reviewed.alerts, reviewed.fresh, waiting, retired, overview)


def _announce_labels(
    database: Database, settings: Settings, labels: tuple[str, ...], now: datetime
) -> None:
    notice = Message(
        "notice",
        title=f"New in the log: {listed([repr(label) for label in labels])}",
        lines=(
            "A label that is not listed under `present` is counted as absent.",
            "If that is wrong, add it there. The next run counts everything again.",
        ),
        severity="warning",
    )
    for channel in channels_on(settings):
        if channel.route(settings).accepts(notice.severity, "health"):
            enqueue(database, channel.name, [notice], now)
