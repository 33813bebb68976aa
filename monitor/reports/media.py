"""Items by name, with links to their clips where `media_url` is set."""

import re
from dataclasses import dataclass
from mimetypes import guess_type
from urllib.parse import quote

import numpy as np

from monitor.calibration.timeline import concerned
from monitor.config.settings import MEDIA_PLACEHOLDER
from monitor.errors import MonitorError
from monitor.findings import Finding
from monitor.ratings import Ints, Items, Ratings

_WEB_ADDRESS = re.compile(r"https?://[^/\\]", re.IGNORECASE)
_RELATIVE_PATH = re.compile(r"(?![/\\]{2}|\s)[^:\x00-\x1f]+")
_URL_PUNCTUATION = ":/?#@!$&+,;=%"
_SOUGHT_IN = 500  # ratings


@dataclass(frozen=True)
class Item:
    name: str
    url: str | None = None

    @property
    def player(self) -> str | None:
        """'audio' or 'video', where the address names such a file."""
        kind = (guess_type(re.split("[?#]", self.url or "")[0].rpartition("/")[2])[0] or "")[:5]
        return kind if kind in ("audio", "video") else None


def describe_items(items: Items, codes: Ints, pattern: str | None) -> list[Item]:
    names = items.names(codes)
    if not pattern or not names:
        return [Item(name) for name in names]
    columns = {
        column: names if column == "item" else _texts(items, column, codes)
        for column in MEDIA_PLACEHOLDER.findall(pattern)
    }
    return [
        Item(name, media_url(pattern, {column: texts[at] for column, texts in columns.items()}))
        for at, name in enumerate(names)
    ]


def example_links(ratings: Ratings, finding: Finding, pattern: str | None) -> dict[str, str]:
    """Addresses by name. A finding keeps only names, sought here in the work that led to it."""
    if not pattern or not finding.examples:
        return {}
    before = ratings.standing[: finding.fired.rating]
    codes = before.item[np.isin(before.rater, concerned(ratings, finding.raters))][-_SOUGHT_IN:]
    items = describe_items(ratings.codebook.items, codes, pattern)
    return {item.name: item.url for item in items if item.url and item.name in finding.examples}


def media_url(pattern: str, values: dict[str, str]) -> str | None:
    """An http(s) address or a relative path, else None. A value cannot leave its place in it.

    A pattern that is one placeholder takes the whole address from that column.
    """
    if not all(values.values()) or any(".." in value.split("/") for value in values.values()):
        return None
    kept = _URL_PUNCTUATION if MEDIA_PLACEHOLDER.fullmatch(pattern) else "/"
    url = MEDIA_PLACEHOLDER.sub(lambda found: quote(values[found[1]], safe=kept), pattern)
    return url if _WEB_ADDRESS.match(url) or _RELATIVE_PATH.fullmatch(url) else None


def _texts(items: Items, column: str, codes: Ints) -> list[str]:
    try:
        found = items.column(column, codes)
    except MonitorError as error:
        raise MonitorError(f"`media_url` cannot be filled in. {error}") from None
    return [found.names[code] if code >= 0 else "" for code in found.codes]
