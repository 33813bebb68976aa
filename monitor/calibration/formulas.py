"""Keeping a spreadsheet from running a log's text, and getting that text back."""

import re

_SIGNS = "=+\\-@\uff1d\uff0b\uff0d\uff20"  # with their full-width forms

# Where a cell could start, and what would make a formula there: a spreadsheet that expects
# semicolons ignores our quotes. Text that already has apostrophes there gets one more, so that
# the guard can be undone. Both DuckDB and Python read these patterns.
_FORMULAS = (
    ("^", rf"[\x27\x22 ]*[{_SIGNS}\t\r\n]"),
    (r"[;\t\r\n]", rf"[\x27\x22 ]*[{_SIGNS}]"),
)
_NUMBER = r"[+-](\d+\.?\d*|\.\d+)"


def guard(text: str) -> str:
    """SQL for that text with an apostrophe before anything that would start a formula.

    A number is left alone.
    """
    replaced = text
    for start, formula in _FORMULAS:
        replaced = rf"regexp_replace({replaced}, '({start})({formula})', '\1''\2', 'g')"
    found = " OR ".join(f"regexp_matches({text}, '{''.join(each)}')" for each in _FORMULAS)
    return f"if(({found}) AND NOT regexp_full_match({text}, '{_NUMBER}'), {replaced}, {text})"


def unguarded(cell: str) -> str:
    """A guarded cell's text as it was."""
    for start, formula in _FORMULAS:
        cell = re.sub(f"({start})'({formula})", r"\1\2", cell)
    return cell
