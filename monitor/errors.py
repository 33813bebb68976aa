"""The one error that users see."""

import difflib
from collections.abc import Iterable


class MonitorError(Exception):
    """The job cannot be done. The message is one or two plain lines that name the remedy."""


def plainly(error: Exception) -> str:
    """Any error as a line or two."""
    if isinstance(error, MonitorError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'The monitor failed'}: {error.strerror}."
    first_line = str(error).partition("\n")[0]
    return f"The monitor failed ({type(error).__name__}): {first_line}"


def suggestion(typed: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or else lists the first few."""
    by_key = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(typed.casefold(), by_key, n=1):
        return f"Did you mean {by_key[nearest[0]]!r}?"
    names = list(by_key.values())
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
