"""Pass, hold or needs more: whether each rater is ready for production."""

from monitor.calibration.gate.readiness import calibrate

__all__ = ["calibrate"]
