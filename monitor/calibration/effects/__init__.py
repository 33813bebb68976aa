"""Whether what a note records made a difference."""

from monitor.calibration.effects.before_after import campaign_effects, note_effect

__all__ = ["campaign_effects", "note_effect"]
