"""A scale as a few yes-or-no questions, so that one test serves every kind of label."""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from monitor.ratings import Bools, Floats, Scale
from monitor.wording import listed

MOST_CUTS = 6
MOST_CLASSES = 24  # beyond this, neighbouring labels are counted together
_BOTH_ENDS = 0.4  # an opposite gap at another cut, as a share of the one that fired


@dataclass(frozen=True, eq=False)
class Aspects:
    """Present or not; failing that, each cut of an ordinal scale or each class against the rest."""

    holds: Bools  # [aspect, label]
    names: tuple[str, ...]  # each completes "answered ..."
    has_direction: bool  # whether more of an aspect is lenient, and less is strict

    def __len__(self) -> int:
        return len(self.names)

    @property
    def widest(self) -> int:
        """The most aspects on which two labels can differ."""
        return len(self) if self.has_direction else min(len(self), 2)

    def diagnosis(self, gaps: Floats, aspect: int) -> str:
        """From a rater's gap on each aspect, and the aspect that fired."""
        if not self.has_direction:
            return "label bias"
        opposed = int((gaps / gaps[aspect]).argmin())
        if gaps[opposed] / gaps[aspect] < -_BOTH_ENDS:
            return "middling" if gaps[min(aspect, opposed)] > 0 else "extreme"
        return "lenient" if gaps[aspect] > 0 else "strict"

    @classmethod
    def of(cls, scale: Scale) -> Self:
        if len(scale.labels) < 2:
            return cls(np.ones((1, 1), dtype=bool), ("the only label",), has_direction=False)
        if scale.present:
            return cls(np.array([scale.present]), (_present_name(scale),), has_direction=True)
        chosen = _cuts(scale) if scale.ordinal else _classes(scale)
        return cls(np.array([*chosen.values()]), tuple(chosen), has_direction=scale.ordinal)


def _present_name(scale: Scale) -> str:
    labels = list(compress(scale.labels, scale.present or ()))
    return f"“{labels[0]}”" if len(labels) == 1 and labels != ["present"] else "present"


def _cuts(scale: Scale) -> dict[str, Bools]:
    levels = np.arange(len(scale.labels))
    bands = np.array_split(levels, min(len(levels), MOST_CUTS + 1))
    return {
        f"“{scale.labels[cut]}”{'' if cut == levels[-1] else ' or higher'}": levels >= cut
        for cut, *_ in bands[1:]
    }


def _classes(scale: Scale) -> dict[str, Bools]:
    codes = np.arange(len(scale.labels))
    bands = np.array_split(codes, min(len(codes), MOST_CLASSES))
    return {
        _either([f"“{scale.labels[code]}”" for code in band]): np.isin(codes, band)
        for band in (bands[1:] if len(bands) == 2 else bands)
    }


def _either(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"one of {listed(names, 3)}"
