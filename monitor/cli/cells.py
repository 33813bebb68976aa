"""What the terminal's tables have in common."""

import textwrap
from collections.abc import Sequence

from monitor.cli.terminal import say

NAME_WIDTH = 24
MAX_TASK_TYPES = 10
TOO_FEW = 10  # a figure on fewer ratings or items than this is the first to be left out


def short(name: str, width: int = NAME_WIDTH) -> str:
    """A name on one line. A long one keeps both ends, since ids often differ only at the last."""
    name = " ".join(name.split())
    tail = max(width // 3, 1)
    return name if len(name) <= width else f"{name[: width - tail - 1]}…{name[-tail:]}"


def headings(names: Sequence[str], width: int) -> list[str]:
    """Short names for columns; or, if two would then read alike, whole ones on several lines."""
    shortened = [short(name, width) for name in names]
    if len(set(shortened)) == len(names):
        return shortened
    return [textwrap.fill(name, width) for name in names]


def say_left_out(shown: int, total: int, which: str, where: str) -> None:
    """`where` is the flag or command that gives them all."""
    if shown < total:
        say(f"{shown} of {total:,} {which}. All: {where}", "dim")
