"""rules.yaml -> validated settings."""

from monitor.config.loading import load_settings, parse_settings
from monitor.config.settings import Settings

__all__ = ["Settings", "load_settings", "parse_settings"]
