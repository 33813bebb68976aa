"""What the terminal's tables have in common."""

from monitor.cli.terminal import say

NAME_WIDTH = 24
MAX_TASK_TYPES = 10
TOO_FEW = 10  # a figure on fewer ratings or items than this is the first to be left out


def short(name: str, width: int = NAME_WIDTH) -> str:
    """A name on one line. A long one keeps both ends, since ids often differ only at the last."""
    name = " ".join(name.split())
    tail = max(width // 3, 1)
    return name if len(name) <= width else f"{name[: width - tail - 1]}…{name[-tail:]}"


def say_left_out(shown: int, total: int, which: str, where: str) -> None:
    """`where` is the flag or command that gives them all."""
    if shown < total:
        say(f"{shown} of {total:,} {which}. All: {where}", "dim")
