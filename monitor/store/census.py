"""Counts of the stored answers, kept in step with them so that a run need not count them all."""

from monitor.store.database import Database

TERMS = ("question", "rater", "task_type", "label", "gold", "superseded")
OPTIONAL_COLUMNS = ("time", "duration", "clip_length", "anchor")


def counting(answers: str, *, sign: int = 1) -> str:
    """A row for each combination of terms: its answers, and how many fill each optional column."""
    filled = ", ".join(f"{sign} * count({name}) AS {name}" for name in OPTIONAL_COLUMNS)
    return f"""
        SELECT {", ".join(TERMS)}, {sign} * count(*) AS answers, {filled}
        FROM {answers} GROUP BY ALL
    """


def recount(database: Database) -> None:
    database.execute(f"DELETE FROM census; INSERT INTO census {counting('answers')}")


def adjust(database: Database, *, added: str, removed: str = "(FROM answers LIMIT 0)") -> None:
    """Each argument is a table or subquery with the columns of `answers`."""
    counts = ("answers", *OPTIONAL_COLUMNS)
    database.execute(f"""
        MERGE INTO census USING (
            SELECT {", ".join(TERMS)}, {", ".join(f"sum({name})" for name in counts)}
            FROM ({counting(added)} UNION ALL {counting(removed, sign=-1)}) GROUP BY ALL
        ) AS change({", ".join((*TERMS, *counts))}) USING ({", ".join(TERMS)})
        WHEN MATCHED THEN UPDATE SET
            {", ".join(f"{name} = census.{name} + change.{name}" for name in counts)}
        WHEN NOT MATCHED THEN INSERT
    """)
