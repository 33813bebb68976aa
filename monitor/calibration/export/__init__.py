"""A campaign's tables and its redo list, as files."""

from monitor.calibration.export.writing import check_suffix, write_table

__all__ = ["check_suffix", "write_table"]
