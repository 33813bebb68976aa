"""Names in the settings that the log shows to be slips."""

import difflib
from collections.abc import Collection

from monitor.config import Settings
from monitor.errors import MonitorError, suggestion
from monitor.pipeline.questions import survey
from monitor.scales import label_key
from monitor.store.database import Database

_LOOKS_ALIKE = 0.85


def refuse_misspelt_names(database: Database, settings: Settings, *, is_finished: bool) -> None:
    """In a running campaign a name may be yet to come, so only one with a near twin is refused."""
    if not settings.present and not settings.gold_rater:
        return
    undeclared = settings.model_copy(update={"present": (), "absent": ()})
    questions = survey(database, undeclared).questions
    if not questions:
        return
    if is_finished and settings.gold_rater and not any(each.gold_answers for each in questions):
        raters = [name for question in questions for name in question.raters.names]
        advice = suggestion(settings.gold_rater, raters)
        raise MonitorError(f"No rater is called {settings.gold_rater!r}. {advice}")
    labels = {label_key(name): name for question in questions for name in question.scale.labels}
    unseen = [label for label in settings.present if label_key(label) not in labels]
    unlisted = labels.keys() - set(map(label_key, [*settings.present, *settings.absent]))
    is_none_seen = len(unseen) == len(settings.present) and not settings.absent
    for label in unseen:
        if _has_twin(label_key(label), unlisted) or (is_finished and is_none_seen):
            raise MonitorError(
                f"No answer has the present label {label!r}. {suggestion(label, labels.values())}"
            )


def _has_twin(label: str, others: Collection[str]) -> bool:
    """'unacceptable' is not a slip for 'acceptable'."""
    twins = difflib.get_close_matches(label, others, cutoff=_LOOKS_ALIKE)
    return any(not twin.endswith(label) and not label.endswith(twin) for twin in twins)
