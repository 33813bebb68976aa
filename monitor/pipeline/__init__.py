"""Wires the stages: sources -> store -> ratings -> rules."""

from monitor.pipeline.incremental import Progress, advance, collect, overview
from monitor.pipeline.whole import judged, load, read_campaign

__all__ = ["Progress", "advance", "collect", "judged", "load", "overview", "read_campaign"]
