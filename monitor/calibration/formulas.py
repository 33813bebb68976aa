"""Keeping a spreadsheet from running a log's text, and getting that text back."""

import re

_SIGNS = r"=+\-@\uff1d\uff0b\uff0d\uff20"  # with their full-width forms

# Where a cell could start: a spreadsheet that expects semicolons ignores our quotes. Text that
# already has apostrophes there gets one more, so that the guard can be undone.
_STARTS = (
    ("^", rf"(?=['\" ]*[{_SIGNS}\t\r\n])"),
    (r"(?<=[;\t\r\n])", rf"(?=['\" ]*[{_SIGNS}])"),
)
_FORMULA = re.compile("|".join(before + after for before, after in _STARTS))
_GUARD = re.compile("|".join(f"{before}'{after}" for before, after in _STARTS))
_NUMBER = re.compile(r"[+-](\d+\.?\d*|\.\d+)", re.ASCII)


def guarded(text: str) -> str:
    """With an apostrophe before anything that would start a formula. A number is left alone."""
    return text if _NUMBER.fullmatch(text) else _FORMULA.sub("'", text)


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    return _GUARD.sub("", cell)
