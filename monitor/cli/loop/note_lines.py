"""`monitor note` in the terminal."""

from collections.abc import Sequence
from zoneinfo import ZoneInfo

from monitor.calibration.verdicts import Effect
from monitor.campaign import Overview
from monitor.cli.terminal import heading, indented, print_json, say
from monitor.store.notes import Note
from monitor.wording import listed

_STYLES = {"improved": "green", "worsened": "red"}


def show_noted(note: Note, overview: Overview, as_json: bool) -> None:
    if as_json:
        print_json(note.to_dict())
        return
    zone = overview.settings.zone
    say(f"Recorded note {_title(note, zone)}.")
    if overview.last_rating is None:
        say("The log has no times, so the note follows the ratings that are loaded by now.", "dim")
    elif overview.last_rating < note.time:
        latest = f"{overview.last_rating.astimezone(zone):%Y-%m-%d %H:%M}"
        say(f"It follows every rating so far; the latest is timed {latest}.", "dim")
    say("`monitor note` and the reports will say what it changed.", "dim")


def show_effects(
    notes: Sequence[tuple[Note, Sequence[Effect]]], zone: ZoneInfo, as_json: bool
) -> None:
    if as_json:
        print_json(
            [note.to_dict() | {"effects": [e.to_dict() for e in found]} for note, found in notes]
        )
        return
    if not notes:
        say('There are no notes. Add one: monitor note "Went through 20 clips" --rater NAME')
    for note, effects in notes:
        heading(f"Note {_title(note, zone)}")
        indented(note.text, "dim")
        for effect in effects:
            where = f" on {effect.question}" if effect.question else ""
            verdict = f"{effect.verdict.capitalize()}{where}. {effect.summary}"
            indented(verdict, _STYLES.get(effect.verdict, ""))


def _title(note: Note, zone: ZoneInfo) -> str:
    who = listed(note.raters) or "everyone"
    return f"{note.id}: {note.kind} for {who}, {note.time.astimezone(zone):%Y-%m-%d %H:%M %Z}"
