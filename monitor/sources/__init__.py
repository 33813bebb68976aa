"""Files, platform exports and live sources -> the table `staged`."""

from monitor.sources.intake import stage
from monitor.sources.opening import read_table

__all__ = ["read_table", "stage"]
