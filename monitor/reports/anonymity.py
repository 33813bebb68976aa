"""Keeping colleagues' names off a rater's sheet.

Teams record their own clips and cut their own batches, and name them after themselves.
"""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[^\W_]+")


class Names:
    """Matches whole words, whatever the case and punctuation: 'Ann Lee' is in 'ann_lee_07.wav'.

    A name that is a number or one letter identifies nobody when it turns up in other text.
    """

    def __init__(self, raters: Iterable[str]) -> None:
        self._names = {_words(name) for name in raters if len(name) > 1 and not name.isdigit()}
        self._lengths = sorted({len(name) for name in self._names} - {0}, reverse=True)

    def hidden(self, text: str, *, reader: str) -> str:
        """The text with '…' in place of each name but the reader's."""
        found, own = list(_WORD.finditer(text)), _words(reader)
        words = _words(text)
        spans = [
            range(found[first].start(), found[first + length - 1].end())
            for length in self._lengths
            for first in range(len(words) - length + 1)
            if (name := words[first : first + length]) in self._names and name != own
        ]
        if not spans:
            return text
        covered = set().union(*spans)
        masked = "".join("…" if at in covered else letter for at, letter in enumerate(text))
        return re.sub("…+", "…", masked)


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(text))
