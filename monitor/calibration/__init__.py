"""The loop around an alert: anchors, passing or holding raters, notes, and what to redo."""
