"""What a question's labels mean: their order, and which of them count as present."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from monitor.ratings import Scale


@dataclass(frozen=True)
class KnownScale:
    absent: tuple[str, ...] = ()
    present: tuple[str, ...] = ()
    levels_without_cut: tuple[str, ...] = ()

    @property
    def levels(self) -> tuple[str, ...]:
        return self.absent + self.present + self.levels_without_cut


def _levels(text: str) -> KnownScale:
    return KnownScale(levels_without_cut=tuple(text.split(", ")))


# These name presence outright, so that an odd label among them is a mistake and not a class.
PRESENCE_SCALES = (
    KnownScale(("absent",), ("present",)),
    KnownScale(("not_present",), ("present",)),
    KnownScale(("not_present",), ("weakly_present", "strongly_present")),
    KnownScale(("absent",), ("weakly_present", "strongly_present")),
)
KNOWN_SCALES = (
    *PRESENCE_SCALES,
    *(
        KnownScale((no,), (yes,))
        for no, yes in [
            ("no", "yes"),
            ("n", "y"),
            ("false", "true"),
            ("0", "1"),
            ("reject", "accept"),
            ("negative", "positive"),
            ("nein", "ja"),
            ("non", "oui"),
        ]
    ),
    _levels("low, medium, high"),
    _levels("negative, neutral, positive"),
    _levels("disagree, neutral, agree"),
    _levels("none, mild, moderate, severe"),
    _levels("strongly disagree, disagree, agree, strongly agree"),
    _levels("strongly disagree, disagree, neutral, agree, strongly agree"),
    _levels("strongly disagree, disagree, neither agree nor disagree, agree, strongly agree"),
    _levels("very negative, negative, neutral, positive, very positive"),
    _levels("never, rarely, sometimes, often, always"),
    _levels("bad, poor, fair, good, excellent"),
)

# How R, pandas, spreadsheets and people write that there is no answer.
_NO_ANSWER = {"na", "n/a", "#n/a", "<na>", "nan", "-", "skip", "skipped"}

MOST_STRAYS = 0.25  # of the answers; beyond it, the odd labels are taken as classes
MOST_SLIPS = 0.02  # the same, on a scale that does not name presence outright
WIDEST_FILLED_RANGE = 20

_LEVELS = {level for known in KNOWN_SCALES for level in known.levels}
# A comma is decimal in 2,5 and 0,3, but 1,3 may be two ticked boxes.
_NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d+|,50?|,[27]5)?|0,\d+)", re.ASCII)
# The number in "1 - Very bad".
_STEP = re.compile(r"[+-]?\d{1,3}(?=$|\s*[-=:.)(\N{EN DASH}]\s*[^\W\d])", re.ASCII)


def name_key(text: str) -> str:
    """Spellings of a rater, task type or question with the same key are the same thing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def label_key(text: str) -> str:
    """As `name_key`; also not_present is 'not present', and 1.0 is 1, as spreadsheets have it."""
    spaced = re.sub(r"(?<=[a-z])[_-](?=[a-z])", " ", name_key(text))
    return re.sub(r"^([+-]?\d+)\.0+$|(?<=[a-z])\.$", r"\1", spaced)


def means_no_answer(label: str) -> bool:
    return label_key(label) in _NO_ANSWER


def infer_scale(
    counts: Mapping[str, int],
    *,
    present: Sequence[str] = (),
    absent: Sequence[str] = (),
    order: Sequence[str] = (),
) -> Scale:
    """The scale for labels seen so many times. A label that it leaves out is unknown."""
    spelling = {label_key(label): label for label in [*order, *absent, *present, *counts]}

    def spelt(labels: Iterable[str]) -> list[str]:
        return [spelling[key] for key in dict.fromkeys(map(label_key, labels))]

    listed = spelt(order or ([*absent, *present] if absent else ()))
    allowed = dict.fromkeys(listed, 1) or dict.fromkeys(spelt(present), 0) | dict(counts)
    scale = _in_order(listed) if order else _recognise(allowed, closed=bool(listed))
    # Numbers are recognised even with a slip among them, as 44 is a number too.
    if not listed and (scale.values is not None or not is_recognised(scale)):
        given = {label: count for label, count in allowed.items() if not means_no_answer(label)}
        meant = {label: given[label] for label in _meant(given) | set(spelt(present)) & set(given)}
        if meant and is_recognised(without := _recognise(meant, closed=False)):
            scale = without
    if not present:
        return scale
    if not set(spelt(present)) <= set(scale.labels):
        scale = _in_order(listed) if order else Scale(tuple(sorted(allowed, key=label_key)))
    meaning = tuple(label in spelt(present) for label in scale.labels)
    return Scale(scale.labels, scale.ordinal, scale.values, meaning)


def is_recognised(scale: Scale) -> bool:
    return scale.values is not None or scale.ordinal or scale.present is not None


def names_presence(scale: Scale) -> bool:
    words = set(map(_words, scale.labels))
    return any(words == set(map(_words, known.levels)) for known in PRESENCE_SCALES)


def _recognise(counts: Mapping[str, int], *, closed: bool) -> Scale:
    by_words = {_words(label): label for label in sorted(counts, key=lambda k: (counts[k], k))}
    known = _known_scale(counts, closed=closed)
    # 'yes?' beside 'yes' is a class of its own, but '**present**' beside 'present' is a stray.
    if known and (len(by_words) == len(counts) or known in PRESENCE_SCALES):
        labels = tuple(by_words.get(_words(level), level) for level in known.levels)
        cut = tuple(level in known.present for level in known.levels) if known.present else None
        if not closed or len(labels) == len(counts):
            return Scale(labels, len(labels) > 2, _values(labels), cut)
    if values := _values(list(counts)):
        return _in_order(_number_line(dict(zip(counts, values, strict=True)), fill=not closed))
    steps = {int(step[0]): label for label in counts if (step := _STEP.match(label))}
    if len(steps) == len(counts) > 2:
        return Scale(tuple(steps[step] for step in sorted(steps)), ordinal=True)
    return Scale(tuple(sorted(counts, key=label_key)))


def _meant(counts: Mapping[str, int]) -> set[str]:
    """The labels, less rare slips of the hand: 44 or 4? on a scale of 1 to 5, or 'agre'."""
    total = sum(counts.values())
    sizes = {label: abs(_value(label)) for label in counts if _NUMBER.fullmatch(label)}
    has_gap = not any(10 < size <= WIDEST_FILLED_RANGE for size in sizes.values())
    near = {label for label, size in sizes.items() if size <= WIDEST_FILLED_RANGE or not has_gap}
    usual = [_words(label) for label, count in counts.items() if count >= MOST_SLIPS * total]
    well_spelt = {
        label
        for label, count in counts.items()
        if count >= MOST_SLIPS * total
        or label_key(label) in _LEVELS
        or not get_close_matches(_words(label), usual, cutoff=0.65)
    }
    for meant in (near, set(sizes), well_spelt):
        if sum(counts[label] for label in meant) > (1 - MOST_SLIPS) * total:
            return meant
    return set(counts)


def _known_scale(counts: Mapping[str, int], *, closed: bool) -> KnownScale | None:
    def strays(scale: KnownScale) -> list[int]:
        levels = set(map(_words, scale.levels))
        return [count for label, count in counts.items() if _words(label) not in levels]

    negations = [
        KnownScale((no,), (yes,))
        for no in (counts if len(counts) == 2 else ())
        for yes in counts
        if re.fullmatch(f"(not|non|no) ?{re.escape(_words(yes))}", _words(no))
    ]
    if exact := next((each for each in (*KNOWN_SCALES, *negations) if not strays(each)), None):
        return exact
    nearest = min(PRESENCE_SCALES, key=lambda scale: sum(strays(scale)))
    is_near = sum(strays(nearest)) < MOST_STRAYS * sum(counts.values())
    return nearest if is_near and not closed else None


def _in_order(labels: Sequence[str]) -> Scale:
    named = _known_scale(dict.fromkeys(labels, 1), closed=True) or KnownScale()
    cut = tuple(_words(label) in map(_words, named.present) for label in labels)
    return Scale(tuple(labels), len(labels) > 2, _values(labels), cut if any(cut) else None)


def _number_line(values: Mapping[str, float], *, fill: bool) -> list[str]:
    """The labels by value, with the unused steps of a short whole-number scale."""
    low, high = min(values.values()), max(values.values())
    line = dict(values)
    if fill and high - low <= WIDEST_FILLED_RANGE and all(v.is_integer() for v in values.values()):
        unused = set(range(int(low), int(high))) - set(values.values())
        line |= {str(step): step for step in unused}
    return sorted(line, key=lambda label: (line[label], label))


def _values(labels: Sequence[str]) -> tuple[float, ...] | None:
    return tuple(map(_value, labels)) if all(map(_NUMBER.fullmatch, labels)) else None


def _value(number: str) -> float:
    return float(number.replace(",", "."))


def _words(label: str) -> str:
    """'Not-Present!' reads 'not present'; a number stays whole, so that -1 is not 1."""
    key = label_key(label)
    return key if _NUMBER.fullmatch(key) else " ".join(re.findall(r"[^\W_]+", key))
