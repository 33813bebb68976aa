"""Plain lines of output. Without Rich, whose import would be a tenth of an idle run."""

import re

import typer

# What a terminal would obey: control codes other than the line feed, other line breaks, and
# overrides of the text's direction. Joiners and wide spaces stay, since names are spelt with them.
_OBEYED = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """With a mark in place of anything in a log's text that could take over the terminal."""
    return _OBEYED.sub("\N{REPLACEMENT CHARACTER}", text)


def print_line(line: str, *, err: bool = False) -> None:
    typer.echo(harmless(line), err=err)
