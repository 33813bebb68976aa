"""A message as Slack's Block Kit, within Slack's limits whatever the log holds."""

import html
import re
from typing import Any

from monitor.notify.text import Text, Tone

Block = dict[str, Any]

_MARKS: dict[Tone, str] = {"critical": "🔴", "warning": "🟠", "info": "🔵", "good": "✅"}

# Slack allows 150 characters in a header and 3,000 in a section, and has been seen to refuse about
# 13,000 in all. Eight entries and these lengths stay below that.
_HEADER, _SUMMARY, _NEXT_STEP, _SMALL_PRINT, _LINES = 150, 500, 280, 400, 2500


def payload(text: Text) -> dict[str, Any]:
    """The arguments of a post. A log's text goes only where Slack reads no markup."""
    title = f"{_MARKS[text.tone]} {text.title}"
    blocks: list[Block] = [{"type": "header", "text": _plain(_fit(title, _HEADER))}]
    for entry in text.entries:
        body = f"{_fit(entry.summary, _SUMMARY)}\n{_fit(entry.next_step, _NEXT_STEP)}".rstrip()
        blocks += [_section(body), _context(_plain(_fit(entry.details, _SMALL_PRINT)))]
    if any(text.lines):
        blocks.append(_section(_fit("\n".join(text.lines), _LINES)))
    footer = [_plain(_fit(text.footer, _SMALL_PRINT))]
    if text.link:
        link = f"<{html.escape(text.link, quote=False)}|Open the page>"
        footer.append({"type": "mrkdwn", "text": link, "verbatim": True})
    first_line = text.entries[0].summary if text.entries else next(iter(text.lines), "")
    return {
        "text": _fit(f"{title}\n{first_line}", _SUMMARY),  # what a phone's notification shows
        "blocks": [*blocks, _context(*footer)],
        "mrkdwn": False,
        "unfurl_links": False,
        "unfurl_media": False,
    }


def _fit(text: str, limit: int) -> str:
    escaped = html.escape(text, quote=False)
    if len(escaped) <= limit:
        return escaped
    return re.sub(r"&\w*$", "", escaped[: limit - 1]) + "…"


def _plain(text: str) -> Block:
    return {"type": "plain_text", "text": text, "emoji": False}


def _section(text: str) -> Block:
    return {"type": "section", "text": _plain(text)}


def _context(*elements: Block) -> Block:
    return {"type": "context", "elements": list(elements)}
