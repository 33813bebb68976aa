"""The loop around an alert: anchors, calibrate, note and export."""

from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monitor.cli.options import RULES_FILE, AsJson, Log, RulesFile, takes_log
from monitor.errors import MonitorError

if TYPE_CHECKING:
    from monitor.config import Settings
    from monitor.store.notes import Note, NoteKind

app = typer.Typer()
