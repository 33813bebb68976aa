"""Names in the settings that a finished log shows to be slips."""

import difflib

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.pipeline.questions import survey
from monitor.scales import label_key
from monitor.store.database import Database

_LOOKS_ALIKE = 0.85


def refuse_misspelt_names(database: Database, settings: Settings) -> None:
    if not settings.present and not settings.gold_rater:
        return
    undeclared = settings.model_copy(update={"present": (), "absent": ()})
    questions = survey(database, undeclared).questions
    if not questions:
        return
    if settings.gold_rater and not any(question.gold_answers for question in questions):
        raters = [name for question in questions for name in question.raters.names]
        raise MonitorError(
            f"No rater is called {settings.gold_rater!r}. {suggestion(settings.gold_rater, raters)}"
        )
    if settings.absent:
        return
    labels = {label_key(name): name for question in questions for name in question.scale.labels}
    unseen = [label for label in settings.present if label_key(label) not in labels]
    others = labels.keys() - set(map(label_key, settings.present))
    for label in unseen:
        has_twin = difflib.get_close_matches(label_key(label), others, cutoff=_LOOKS_ALIKE)
        if has_twin or len(unseen) == len(settings.present):
            raise MonitorError(
                f"No answer has the present label {label!r}. {suggestion(label, labels.values())}"
            )
