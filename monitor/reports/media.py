"""Items by name, with links to their clips where `media_url` is set."""

import re
from dataclasses import dataclass
from mimetypes import guess_type
from urllib.parse import quote

from monitor.config.settings import MEDIA_PLACEHOLDER
from monitor.errors import MonitorError
from monitor.ratings import Ints, Items

_WEB_ADDRESS = re.compile(r"https?://[^/\\]", re.IGNORECASE)
_RELATIVE_PATH = re.compile(r"(?![/\\]{2}|\s)[^:\x00-\x1f]+")
_URL_PUNCTUATION = ":/?#@!$&+,;=%"


@dataclass(frozen=True)
class Item:
    name: str
    url: str | None = None

    @property
    def player(self) -> str | None:
        """'audio' or 'video', where the address names such a file."""
        file_name = re.split("[?#]", self.url or "")[0].rpartition("/")[2]
        kind = (guess_type(file_name)[0] or "").partition("/")[0]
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
