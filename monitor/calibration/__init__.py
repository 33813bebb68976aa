"""The loop around an alert: anchors, passing or holding raters, notes, and what to redo."""

from monitor.calibration.effects import note_effect
from monitor.calibration.timeline import note_row
from monitor.calibration.verdicts import Effect

__all__ = ["Effect", "note_effect", "note_row"]
