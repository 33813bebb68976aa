"""Recording a note in a stored campaign."""

from collections.abc import Sequence
from datetime import UTC, datetime

from monitor.campaign import Overview
from monitor.errors import MonitorError, suggestion
from monitor.scales import name_key
from monitor.store.notes import Note, NoteKind


def draft_note(
    overview: Overview,
    text: str,
    *,
    raters: Sequence[str],
    kind: NoteKind | None,
    at: str | None,
    now: datetime,
) -> Note:
    """From what a lead typed. With no kind, it is coaching if it names raters, else a guideline."""
    if not text.strip():
        raise MonitorError("The note is empty. Say what was done.")
    if at and overview.tallies and overview.last_rating is None:
        raise MonitorError("The log has no times, so --at has no place in it. Leave it out.")
    known = [rater for tally in overview.tallies for rater in tally.codebook.raters]
    return Note(
        kind=kind or ("coaching" if raters else "guideline"),
        time=now if at is None else _parse_time(at, overview),
        text=text.strip(),
        raters=spelt_as_in_log(raters, known),
        positions={each.codebook.question: int(each.counts.sum()) for each in overview.tallies},
    )


def spelt_as_in_log(typed: Sequence[str], raters: Sequence[str]) -> tuple[str, ...]:
    """Each entry is a rater's name, or several with commas between."""
    spelling = {name_key(rater): rater for rater in raters}
    names = [
        name
        for each in typed
        for name in ([each] if name_key(each) in spelling else each.split(","))
    ]
    for name in names:
        if name_key(name) not in spelling:
            hint = suggestion(name, raters) if raters else ""
            raise MonitorError(f"{name!r} has no ratings in this campaign. {hint}")
    return tuple(dict.fromkeys(spelling[name_key(name)] for name in names))


def _parse_time(typed: str, overview: Overview) -> datetime:
    try:
        time = datetime.fromisoformat(typed.strip())
        if not 1970 <= time.year < 9999:
            raise ValueError
    except ValueError:
        raise MonitorError(f"{typed!r} is not a time. Write it as '2026-04-07 14:30'.") from None
    return time.replace(tzinfo=time.tzinfo or overview.settings.zone).astimezone(UTC)
