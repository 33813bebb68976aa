"""Saved states of the rules, so that a run folds in only the end of the log."""

import json
from dataclasses import dataclass

from monitor.store.database import Database

OWED = "refold owed from"  # the memo that names a moment from which the checkpoints are outdated


@dataclass(frozen=True)
class Checkpoint:
    """The fold over one question's answers before `moment`."""

    question: str
    meaning: str  # a digest of all that the state depends on, besides the answers
    moment: int
    answers: int
    raters: tuple[str, ...]  # keys, in the order of the state's codes
    task_types: tuple[str, ...]
    state: bytes


def latest_checkpoint(
    database: Database, question: str, meaning: str, *, until: int
) -> Checkpoint | None:
    row = database.execute(
        """
        SELECT moment, answers, raters, task_types, state FROM checkpoints
        WHERE question = ? AND meaning = ? AND moment <= ? ORDER BY moment DESC LIMIT 1
        """,
        [question, meaning, until],
    ).fetchone()
    if row is None:
        return None
    raters, task_types = (tuple(json.loads(names)) for names in row[2:4])
    return Checkpoint(question, meaning, row[0], row[1], raters, task_types, row[4])


def discard_checkpoints(database: Database, question: str, *, after: Checkpoint | None) -> None:
    """Forget the question's later checkpoints; all of them, if `after` is None."""
    database.execute(
        "DELETE FROM checkpoints WHERE question = ? AND coalesce(moment > ?, true)",
        [question, after.moment if after else None],
    )


def save_checkpoint(database: Database, checkpoint: Checkpoint) -> None:
    """Older ones are thinned out, so that going back n answers costs a few times n."""
    database.execute(
        "INSERT INTO checkpoints VALUES (?, ?, ?, ?, ?, ?, ?)",
        [
            checkpoint.question,
            checkpoint.meaning,
            checkpoint.moment,
            checkpoint.answers,
            json.dumps(checkpoint.raters),
            json.dumps(checkpoint.task_types),
            checkpoint.state,
        ],
    )
    database.execute(
        """
        DELETE FROM checkpoints WHERE rowid IN (
            SELECT rowid FROM checkpoints WHERE question = $question
            QUALIFY answers > min(answers) OVER (PARTITION BY floor(log2($answers - answers + 1)))
        )
        """,
        {"question": checkpoint.question, "answers": checkpoint.answers},
    )
