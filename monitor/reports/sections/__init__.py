"""One file for each part of the report: pure functions from ratings to what a template shows."""
