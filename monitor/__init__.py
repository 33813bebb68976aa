"""Hear early, and rarely in vain, that a rater has parted from the others."""
