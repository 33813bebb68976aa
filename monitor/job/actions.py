"""What a lead does about alerts between runs. The next run sends and writes what follows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime

from monitor import pipeline
from monitor.alerts import Alert, Silence, lifecycle
from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.scales import name_key
from monitor.store.alerts import ALERTS, RETIREMENTS, SILENCES, load_alerts, save_changes
from monitor.store.database import Database, open_store, transaction
from monitor.store.job_state import mark_news

# An id, rule, kind or rater. None is every alert.
Target = str | None


def acknowledge(settings: Settings, targets: Sequence[Target], now: datetime) -> list[Alert]:
    """The open alerts that the targets name, now acknowledged."""
    with _changing(settings, now) as database:
        targets = _known_targets(database, settings, targets)
        chosen = [
            replace(alert, acknowledged=alert.acknowledged or now)
            for alert in _open_alerts(database, targets)
        ]
        ALERTS.save(database, chosen)
    return chosen


def silence(
    settings: Settings, targets: Sequence[Target], until: datetime, now: datetime
) -> list[Alert]:
    """The open alerts that are covered. Later ones that the targets name will be too."""
    with _changing(settings, now) as database:
        targets = _known_targets(database, settings, targets)
        SILENCES.save(database, [Silence(target, until) for target in targets])
        return _open_alerts(database, targets)


def lift_silence(settings: Settings, targets: Sequence[Target], now: datetime) -> list[Silence]:
    wanted = {target and name_key(target) for target in targets}
    with _changing(settings, now) as database:
        lifted = [
            each
            for each in SILENCES.load(database)
            if None in wanted or name_key(each.target or "") in wanted
        ]
        if not lifted:
            raise MonitorError("There is no such silence. `monitor status` lists them.")
        SILENCES.delete(database, lifted)
    return lifted


def retire(settings: Settings, raters: Sequence[str], now: datetime) -> list[Alert]:
    """The alerts that this closes."""
    with _changing(settings, now) as database:
        known = _raters(database, settings)
        raters = [_as_known(rater, known, "a rater in this campaign") for rater in raters]
        RETIREMENTS.save(database, [lifecycle.Retirement(rater, now) for rater in raters])
        before = load_alerts(database)
        after = lifecycle.retire(before, RETIREMENTS.load(database), now)
        save_changes(database, before, after)
    return [new for old, new in zip(before, after, strict=True) if old.is_open != new.is_open]


def reinstate(settings: Settings, raters: Sequence[str], now: datetime) -> None:
    with _changing(settings, now) as database:
        retired = [each.rater for each in RETIREMENTS.load(database)]
        raters = [_as_known(rater, retired, "a retired rater") for rater in raters]
        RETIREMENTS.delete(database, [lifecycle.Retirement(rater, now) for rater in raters])


@contextmanager
def _changing(settings: Settings, now: datetime) -> Iterator[Database]:
    with open_store(settings.database) as database, transaction(database):
        yield database
        mark_news(database, now)


def _open_alerts(database: Database, targets: Sequence[Target]) -> list[Alert]:
    return [
        alert
        for alert in load_alerts(database)
        if alert.is_open and any(target is None or alert.answers_to(target) for target in targets)
    ]


def _raters(database: Database, settings: Settings) -> list[str]:
    tallies = pipeline.overview(database, settings).tallies
    return [rater for tally in tallies for rater in tally.codebook.raters]


def _known_targets(
    database: Database, settings: Settings, targets: Sequence[Target]
) -> list[Target]:
    known = [
        *(name for alert in reversed(load_alerts(database)) for name in alert.names),
        *_raters(database, settings),
        *(name for key, rule in settings.rules.items() for name in (key, rule.kind)),
    ]
    what = "an alert, rule or rater"
    return [None if each is None else _as_known(each, known, what) for each in targets]


def _as_known(typed: str, known: Sequence[str], what: str) -> str:
    """The name as the campaign spells it."""
    for name in known:
        if name_key(name) == name_key(typed):
            return name
    raise MonitorError(f"{typed!r} is not {what}. {suggestion(typed, known) if known else ''}")
