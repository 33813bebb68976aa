"""An audit in words and rounded figures, which the terminal, the page and the report all show.

Each topic's module has `conclusions(found)` and `exhibits(found)`.
"""

from monitor.auditing.question import QuestionAudit
from monitor.auditing.words import agreement, categories, causes, leaks, majority, performance
from monitor.auditing.words.forms import Conclusion, Exhibit
from monitor.auditing.words.statement import state_quality

__all__ = ["Conclusion", "Exhibit", "conclude", "exhibits", "state_quality"]

_TOPICS = (agreement, leaks, causes, majority, categories, performance)


def conclude(found: QuestionAudit) -> list[Conclusion]:
    """The first is always on agreement."""
    return [each for topic in _TOPICS for each in topic.conclusions(found)]


def exhibits(found: QuestionAudit) -> list[Exhibit]:
    return [each for topic in _TOPICS for each in topic.exhibits(found) if each.rows]
