"""The Python interface: `monitor.check`, `monitor.replay` and `monitor.audit`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from monitor import pipeline
from monitor.campaign import Campaign
from monitor.config import load_settings
from monitor.errors import MonitorError
from monitor.results import Result
from monitor.store.database import scratch_store

if TYPE_CHECKING:
    import pandas as pd

    from monitor.auditing import Audit

__all__ = ["Result", "audit", "check", "replay"]

Location = str | os.PathLike[str]
Log = Union[Location, Sequence[Location], "pd.DataFrame", None]

DEFAULT_LOOK = 50


def check(source: Log = None, *, config: Location | None = None, **settings: Any) -> Result:
    """One look at a log. Nothing is stored or sent.

    `source` is a file, folder or glob, a list of them, or a DataFrame. Without one, the sources
    are those of `config`, by default ./rules.yaml. Any key of rules.yaml can be given as a
    keyword: `rater="worker_id"`, `present=["yes"]`. Bad input raises MonitorError.
    """
    with _campaign(source, config, settings) as campaign:
        return Result.of(campaign)


def replay(
    source: Log = None,
    every: int = DEFAULT_LOOK,
    *,
    config: Location | None = None,
    **settings: Any,
) -> Result:
    """As `check`, with each alert dated as if the monitor had looked every so many ratings."""
    if every < 1:
        raise MonitorError("`every` must be at least 1.")
    with _campaign(source, config, settings) as campaign:
        return Result.of(campaign, every=every)


def audit(
    source: Log = None,
    *,
    scores: "Location | pd.DataFrame | None" = None,
    config: Location | None = None,
    **settings: Any,
) -> "Audit":
    """How far the labels can be trusted. `scores` holds model scores, with the item's columns.

    The keys under `audit` in rules.yaml are keywords too: `category="emotion"`.
    """
    from monitor.auditing import audit_campaign
    from monitor.config.analysis import Audit as AuditSettings

    own = {name: settings.pop(name) for name in AuditSettings.model_fields if name in settings}
    settings["audit"] = settings.get("audit", {}) | own
    with _campaign(source, config, settings) as campaign:
        if scores is None or isinstance(scores, str | os.PathLike):
            return audit_campaign(campaign, Path(scores) if scores else None)
        text = scores.astype(str).astype(object).where(scores.notna(), None)
        return audit_campaign(campaign, {str(name): list(cells) for name, cells in text.items()})


@contextmanager
def _campaign(source: Log, config: Location | None, keywords: dict[str, Any]) -> Iterator[Campaign]:
    frame = None
    if isinstance(source, str | os.PathLike):
        source = [source]
    if isinstance(source, Sequence):
        keywords["sources"] = [_path(each) for each in source]
    elif source is None:
        config = config or "rules.yaml"
    elif hasattr(source, "iloc"):
        frame, keywords["sources"] = source, []
    else:
        raise MonitorError(f"Give paths or a pandas DataFrame, not a {type(source).__name__}.")
    settings = load_settings(Path(config) if config else None, **keywords)
    with scratch_store() as database:
        if frame is not None and not settings.scale:
            from monitor.sources.frames import label_order

            order = tuple(label_order(database, settings, frame))
            settings = settings.model_copy(update={"scale": order})
        pipeline.load(database, settings, frame=frame)
        yield pipeline.read_campaign(database, settings, judge=False)


def _path(entry: object) -> Path:
    if not isinstance(entry, str | os.PathLike):
        advice = " Join DataFrames into one with pd.concat." if hasattr(entry, "iloc") else ""
        raise MonitorError(f"A list may hold only paths, not a {type(entry).__name__}.{advice}")
    return Path(entry).expanduser().absolute()
