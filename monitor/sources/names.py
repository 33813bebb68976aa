"""The ordinary names of a log's columns. Within a role, the likelier name comes first."""

import re
from collections.abc import Iterable
from functools import lru_cache

from monitor.config.columns import Columns
from monitor.sources.table import column_key


def _words(text: str, endings: str = "") -> tuple[str, ...]:
    return tuple(word + ending for word in text.split() for ending in ("", *endings.split()))


_UNITS = "ms millis milliseconds s sec secs seconds inseconds min minutes"

VOCABULARY = {
    "rater": _words(
        "rater annotator worker labeler labeller coder judge reviewer assessor evaluator grader "
        "participant contributor expert user completedby annotatedby labeledby ratedby createdby",
        "id name email",
    ),
    "item": _words(
        "item task clip sample example instance unit subject stimulus doc document utterance "
        "segment recording audio image video file filepath case sentence tweet",
        "id ids name",
    ),
    "content": _words(
        "text content prompt premise hypothesis query passage input url path audiourl audiopath "
        "audiofile imageurl imagepath videourl"
    ),
    "label": _words(
        "label labels rating answer annotation response judgment judgement choice choices vote "
        "decision verdict grade score"
    ),
    "weak_label": _words("value class category sentiment result tag tags present ispresent"),
    "time": _words(
        "createdat submittedat completedat annotatedat ratedat labeledat answeredat finishedat "
        "timestamp datetime submittime createdon created submitted ts time updatedat date",
        "utc ms",
    ),
    "started": _words("startedat"),
    "task_type": _words("tasktype prompttype itemtype trialtype questiontype taskkind"),
    "duration": _words(
        "duration reactiontime responsetime rt leadtime timespent timetaken worktime elapsed "
        "elapsedtime annotationtime latency",
        _UNITS,
    ),
    "clip_length": _words(
        "cliplength clipduration sampletime audiolength audioduration videolength videoduration "
        "medialength mediaduration",
        _UNITS,
    ),
    "gold": _words(
        "gold goldlabel goldanswer labelgold goldenlabel groundtruth truelabel truth "
        "correctanswer correctlabel expectedlabel"
    ),
    "anchor": _words("anchor isanchor"),
    "question": _words("question questionname questionid criterion aspect"),
}

# A column with the very name of one of these roles wins over any other candidate.
CANONICAL = ("rater", "item", "label", "gold")

_KNOWN = frozenset(word for words in VOCABULARY.values() for word in words)
_UNIT = re.compile(
    r"(?P<ms>(?<![a-z])(ms|msecs?)|millis|milliseconds)$"
    r"|(?P<s>(?<![a-z])s|secs?|seconds)$"
    r"|(?P<min>(?<![a-z])mins?|minutes)$"
)


@lru_cache(maxsize=4096)
def word_of(name: str) -> str:
    """A name as the vocabulary spells it: "data.Task Type" is "tasktype"."""
    return column_key(re.split("[.:]", name)[-1]).lstrip("_")


def named_as(role: str, names: Iterable[str]) -> list[str]:
    """The names that are ordinary for a role, likeliest first. Nested ones count only if alone."""
    words = VOCABULARY[role]
    found = [name for name in names if word_of(name) in words]
    found += [name for name in names if "." in name and _joined(name) in words]
    found = [name for name in found if "." not in name] or list(dict.fromkeys(found))
    return sorted(found, key=lambda name: words.index(_spelling(name, words)))


def _joined(name: str) -> str:
    return column_key(name).replace(".", "")


def _spelling(name: str, words: tuple[str, ...]) -> str:
    return word_of(name) if word_of(name) in words else _joined(name)


def unit_in(name: str) -> str | None:
    """The unit that ends a name such as reaction_time_ms, "Time (s)" or WorkTimeInSeconds."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower().rstrip(")] ")
    match = _UNIT.search(spaced)
    return match.lastgroup if match else None


def familiarity(cells: Iterable[str], settings: Columns | None) -> int:
    """How many of these cells read like the names of columns."""
    words = {word_of(cell) for cell in cells if 0 < len(cell) < 80}
    flags = (settings.rater, settings.label, settings.time, *settings.item) if settings else ()
    return len(words & _KNOWN | words & {word_of(name) for name in flags if name})
