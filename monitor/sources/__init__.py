"""Files, platform exports and live sources -> the table `staged`.

The readers are imported when first needed, since a run with no news needs none of them.
"""

from pathlib import Path

from monitor.sources.intake import stage

__all__ = ["read_table", "stage"]


def read_table(path: Path) -> dict[str, list[str | None]]:
    """A side table, such as the anchors, as columns of trimmed text with None for a blank."""
    from monitor.sources.side_table import read_side_table

    return read_side_table(path)
