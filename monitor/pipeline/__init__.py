"""Wires the stages: sources -> store -> ratings -> rules."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from monitor.pipeline.incremental import Progress, advance, collect, overview

if TYPE_CHECKING:
    from monitor.pipeline.whole import judged, load, read_campaign

__all__ = ["Progress", "advance", "collect", "judged", "load", "overview", "read_campaign"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a run with nothing new does not wait for numpy and the rules.
    if name in __all__:
        return getattr(import_module("monitor.pipeline.whole"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
