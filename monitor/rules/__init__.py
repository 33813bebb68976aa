"""Ratings and settings -> findings."""

from monitor.rules.engine import Assessment, Resume, assess

__all__ = ["Assessment", "Resume", "assess"]
