"""Terms that differ only in letter case or spacing, gathered under one name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Ints
from monitor.scales import name_key

UNKNOWN = -1
_BLOCK_ROWS = 1 << 16


@dataclass(frozen=True)
class Spellings:
    keys: tuple[str, ...]
    names: tuple[str, ...]
    code: Ints  # by term; UNKNOWN for the terms of other things

    @classmethod
    def gather(cls, used: Ints, terms: Sequence[str], key: Callable[[str], str] = name_key) -> Self:
        """Each name is the spelling that sorts last, whichever of them arrived first."""
        by_text = sorted(np.unique(used).tolist(), key=terms.__getitem__)
        key_of = {term: key(terms[term]) for term in by_text}
        names = dict(sorted({key_of[term]: terms[term] for term in by_text}.items()))
        code_of = {each: code for code, each in enumerate(names)}
        code = np.full(len(terms), UNKNOWN, dtype=np.int32)
        code[by_text] = [code_of[key_of[term]] for term in by_text]
        return cls(tuple(names), tuple(names.values()), code)

    def by_first_appearance(self, column: Ints, *, after: Sequence[str] = ()) -> Self:
        """Renumbered: the keys in `after`, then the rest as they first appear in a term column."""
        first_row = np.full(len(self.keys), len(column))
        for start in range(0, len(column), _BLOCK_ROWS):
            block = self.code[column[start : start + _BLOCK_ROWS]]
            np.minimum.at(first_row, block, np.arange(start, start + len(block)))
            if first_row.max() < len(column):
                break
        earlier = {key: rank - len(after) for rank, key in enumerate(after)}
        order = np.argsort([earlier.get(*each) for each in zip(self.keys, first_row, strict=True)])
        renumbered = np.append(np.argsort(order), UNKNOWN).astype(np.int32)
        keys, names = (tuple(each[code] for code in order) for each in (self.keys, self.names))
        return type(self)(keys, names, renumbered[self.code])
