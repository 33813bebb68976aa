"""A scheduled run's share of the work, at a cost that follows the new rows."""

import hashlib
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from monitor import sources
from monitor.config import Settings
from monitor.config.columns import Columns
from monitor.errors import MonitorError
from monitor.staging import Intake, Reading
from monitor.store.checkpoints import OWED
from monitor.store.database import Database
from monitor.store.memos import recall, remember
from monitor.store.merge import Change, merge_staged
from monitor.store.rereading import RELOAD, reload, remap
from monitor.store.sources import read_positions, sources_with_answers, stored_records
from monitor.version import __version__

if TYPE_CHECKING:
    from monitor.campaign import Overview

_JUDGED_BY = {"rules", "false_alarm_budget", "groups", "window", "anchor_pattern", "gold_rater"}
_MEANING = _JUDGED_BY | {"present", "absent", "scale", *Columns.model_fields}


@dataclass(frozen=True)
class Progress:
    new_ratings: int = 0
    new_rejected: int = 0
    new_labels: tuple[str, ...] = ()  # first seen now, and counted as absent
    overview: "Overview | None" = None  # None when neither ratings nor settings changed


def collect(database: Database, settings: Settings, *, thorough: bool) -> Intake:
    """Stage what is new in the sources. Call outside a transaction: a source may fail."""
    edited = _edited_keys(database, settings)
    has_kept_columns = recall(database, "kept columns", []) == list(settings.kept_columns)
    carries_on = has_kept_columns and not edited and not recall(database, RELOAD)
    positions = read_positions(database) if carries_on else {}
    reading = Reading(True, thorough, positions.get, partial(stored_records, database))
    intake = sources.stage(database, settings, reading)
    if edited and intake.failures:
        # Answers that were not read again would keep the old meaning, and later return in the new.
        delivered = {each.source for each in intake.deliveries}
        if not delivered or sources_with_answers(database) - delivered:
            raise MonitorError(
                f"The new `{min(edited)}` waits until every source can be read with it. "
                f"{intake.failures[0].reason}"
            )
    return intake


def advance(database: Database, intake: Intake, settings: Settings, *, thorough: bool) -> Progress:
    """Store what was staged and judge it. Call inside the run's transaction."""
    change = _store(database, intake, settings)
    owed = recall(database, OWED) if thorough else None
    last = recall(database, "last judged", {})
    digest = _digest(settings)
    if change is None and owed is None and last.get("digest") == digest:
        return Progress()
    # Imported only now, so that a run with nothing new does not wait for numpy.
    from monitor.pipeline.misspellings import refuse_misspelt_names
    from monitor.pipeline.overviews import take_overview

    if owed is not None:
        remember(database, OWED, None)
    if not intake.failures:
        remember(database, "kept columns", settings.kept_columns)
    if last and last["digest"] != digest:
        refuse_misspelt_names(database, settings, is_finished=False)
    now, new_ratings = take_overview(database, settings, digest, change or Change(), owed)
    absent = _presumed_absent(now)
    rejected = now.ledger.rejected
    remember(database, "last judged", {"digest": digest, "rejected": rejected, "absent": absent})
    known = last["absent"] if last.get("digest") == digest and last["absent"] else absent
    return Progress(
        new_ratings=new_ratings,
        new_rejected=max(rejected - last.get("rejected", 0), 0),
        new_labels=tuple(label for key, label in absent.items() if key not in known),
        overview=now,
    )


def overview(database: Database, settings: Settings) -> "Overview":
    from monitor.pipeline.overviews import take_overview

    return take_overview(database, settings, _digest(settings), Change(), None)[0]


def _store(database: Database, intake: Intake, settings: Settings) -> Change | None:
    edited = _edited_keys(database, settings)
    if recall(database, "mapping") != _mapping(settings):
        remember(database, "mapping", _mapping(settings))
    # A reload waits for every source, since one that fails must not look like deleted data.
    if recall(database, RELOAD) and not intake.failures:
        remember(database, RELOAD, False)
        return reload(database, intake.deliveries)
    if edited:
        return remap(database, intake.deliveries, edited)
    return merge_staged(database, intake.deliveries) if intake.deliveries else None


def _presumed_absent(now: "Overview") -> dict[str, str]:
    """The labels that count as absent only because `present` does not list them."""
    if not now.settings.present or now.settings.absent or now.settings.scale:
        return {}
    scales = [tally.codebook.scale for tally in now.tallies]
    return {
        label.casefold(): label
        for scale in scales
        for label, is_present in zip(scale.labels, scale.present or (), strict=False)
        if not is_present
    }


def _edited_keys(database: Database, settings: Settings) -> set[str]:
    """The keys of the mapping that differ from those under which the answers were stored."""
    new = _mapping(settings)
    old = recall(database, "mapping", new)
    return {key for key in old | new if old.get(key) != new.get(key)}


def _mapping(settings: Settings) -> dict[str, Any]:
    # Leaving out unset keys lets a later version add one without reloading everyone's ratings.
    keys = set(Columns.model_fields)
    return settings.model_dump(mode="json", include=keys, exclude_defaults=True)


def _digest(settings: Settings) -> str:
    """Changes with anything that the rules' conclusions depend on, besides the answers."""
    digest = hashlib.sha256((__version__ + settings.model_dump_json(include=_MEANING)).encode())
    for path in filter(None, [settings.anchors, settings.raters_file]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
