"""Rows that were set aside, in a form short enough to read."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath

from monitor.campaign import Rejection

_QUOTED_VALUE = re.compile(r"""'[^']*'|"[^"]*"|\d+""")


@dataclass(frozen=True)
class RejectedRows:
    """Rows that failed in the same way, with the first as the example."""

    rows: int
    reason: str
    place: str


def group_rejections(rejections: Iterable[Rejection]) -> list[RejectedRows]:
    """The commonest first. A page gets forwarded, so it names files but not their folders."""
    alike: dict[str, list[Rejection]] = defaultdict(list)
    for rejection in rejections:
        alike[_QUOTED_VALUE.sub("", rejection.reason)].append(rejection)
    groups = sorted(alike.values(), key=len, reverse=True)
    return [RejectedRows(len(group), group[0].reason, _place(group[0])) for group in groups]


def _place(rejection: Rejection) -> str:
    name = PurePath(rejection.source).name
    return name if rejection.line is None else f"{name}, line {rejection.line}"
