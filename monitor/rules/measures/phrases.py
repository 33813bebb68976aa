"""What several kinds of rule put into their findings."""

from monitor.findings import Size
from monitor.stats.intervals import wilson
from monitor.wording import listed


def share_of(hits: float, n: float, measure: str) -> Size:
    share = wilson(hits, n)
    return Size(float(share.value), float(share.low), float(share.high), measure)


def on_scope(names: tuple[str, ...]) -> str:
    return f" on {listed(names)} items" if names else ""


def as_typed(share: float) -> str:
    """A setting, with all the digits that it was given."""
    return f"{share * 100:g}%"
