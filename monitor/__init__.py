"""Hear early, and rarely in vain, that a rater has parted from the others."""

__version__ = "0.1.0"
