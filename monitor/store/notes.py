"""The lead's record of coaching, new equipment and guideline changes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Literal

from monitor.errors import MonitorError
from monitor.store.database import Database

NoteKind = Literal["coaching", "equipment", "guideline"]


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    time: datetime
    text: str
    raters: tuple[str, ...] = ()  # empty is everyone
    # Each question's standing ratings when it was written: its place in a log without times.
    positions: Mapping[str | None, int] = field(default_factory=dict)
    id: int = 0  # given by the store

    def to_dict(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "kind": self.kind,
            "time": self.time.isoformat(),
            "raters": list(self.raters),
            "text": self.text,
        }


def add_note(database: Database, note: Note) -> Note:
    positions = [{"question": name, "ratings": count} for name, count in note.positions.items()]
    [(number,)] = database.execute(
        "INSERT INTO notes SELECT coalesce(max(id), 0) + 1, ?, ?, ?, ?, ? FROM notes RETURNING id",
        [note.kind, note.time, list(note.raters), note.text, positions],
    ).fetchall()
    return replace(note, id=number)


def remove_note(database: Database, number: int) -> None:
    if not database.execute("DELETE FROM notes WHERE id = ? RETURNING id", [number]).fetchall():
        raise MonitorError(f"There is no note {number}. `monitor note` lists them.")


def load_notes(database: Database) -> tuple[Note, ...]:
    """Oldest first."""
    rows = database.execute(
        "SELECT kind, time, text, raters, positions, id FROM notes ORDER BY time, id"
    ).fetchall()
    return tuple(
        Note(
            kind,
            time.astimezone(UTC),
            text,
            tuple(raters),
            {each["question"]: each["ratings"] for each in positions},
            number,
        )
        for kind, time, text, raters, positions, number in rows
    )
