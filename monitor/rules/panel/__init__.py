"""The rules that compare a rater with their colleagues: gap, drift and noise."""
