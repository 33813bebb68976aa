"""Anchor items: how many are needed, which to choose, and who has done them."""

from monitor.calibration.anchors.power import anchors_needed
from monitor.calibration.anchors.proposal import propose_anchors

__all__ = ["anchors_needed", "propose_anchors"]
