"""Hear early, and rarely in vain, that a rater has parted from the others."""

from typing import TYPE_CHECKING, Any

from monitor.errors import MonitorError
from monitor.version import __version__

if TYPE_CHECKING:
    from monitor.api import Result, audit, check, replay

__all__ = ["MonitorError", "Result", "__version__", "audit", "check", "replay"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command line does not wait for DuckDB and numpy.
    if name in __all__:
        from monitor import api

        return getattr(api, name)
    raise AttributeError(f"module 'monitor' has no attribute {name!r}")
