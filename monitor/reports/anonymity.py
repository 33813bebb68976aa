"""Keeping colleagues' names off a rater's sheet.

Teams record their own clips and cut their own batches, and name them after themselves.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where a word can end anywhere
_LETTER = rf"[^\W\d_{_UNSPACED}]"
# A word ends at punctuation, between letters and digits, and before the capital in 'annLee'.
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|{_LETTER}(?:(?!(?<=[a-z])[A-Z]){_LETTER})*")
_SHORTEST_PART = 3


class Names:
    """Matches whole words however they are joined: 'Ann Lee' is in 'ann_lee.wav' and 'AnnLee07'.

    A name that is a number or one letter identifies nobody when it turns up in other text.
    """

    def __init__(self, raters: Iterable[str]) -> None:
        named = [name for name in raters if len(key := _key(name)) > 1 and not key.isdigit()]
        self._whole = set(map(_key, named))
        self._parts = {part for name in named for part in _parts(name)}
        self._longest = max(map(len, self._whole), default=0)

    def hidden(self, text: str, *, reader: str) -> str:
        """The text with '…' in place of each name but the reader's."""
        own, own_parts = _key(reader), _parts(reader)
        composed = unicodedata.normalize("NFC", text)
        covered = {
            at
            for key, span in self._runs(composed)
            if key != own and (key in self._whole or (key in self._parts and key not in own_parts))
            for at in span
        }
        if not covered:
            return text
        masked = "".join("…" if at in covered else letter for at, letter in enumerate(composed))
        return re.sub("…+", "…", masked)

    def _runs(self, text: str) -> Iterator[tuple[str, range]]:
        """Each run of words that is short enough to be a name, and where it is."""
        words = [(_key(word[0]), *word.span()) for word in _WORD.finditer(text)]
        for first, (_, start, _) in enumerate(words):
            run = ""
            for key, _, end in words[first : first + self._longest]:
                if len(run := run + key) > self._longest:
                    break
                yield run, range(start, end)


def _parts(name: str) -> set[str]:
    """What else a person goes by: their first or last name, or the start of their address."""
    local = name.partition("@")[0]
    parts = map(_key, [local, *re.split(r"[\s.]", local)])
    return {part for part in parts if len(part) >= _SHORTEST_PART and not part.isdigit()}


def _key(text: str) -> str:
    """Without case, accents or punctuation, which file names often lose."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
