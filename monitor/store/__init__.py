"""DuckDB: ratings, read positions, checkpoints, alerts, the outbox and notes."""
