"""Colours that stay apart under the common kinds of colour blindness."""

from collections.abc import Iterable
from itertools import chain, cycle

from monitor.findings import RaterVerdict
from monitor.ratings import Codebook

# Okabe and Ito's palette, with Tol's wine and indigo for its yellow and black.
_DISTINCT = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#332288")
_LOWEST, _HIGHEST = (226, 230, 237), (38, 50, 72)


def rater_colours(
    verdicts: Iterable[RaterVerdict], codebooks: Iterable[Codebook]
) -> dict[str, str]:
    """In the verdicts' order, which is that of first appearance: a newcomer changes no colour."""
    names = chain((each.rater for each in verdicts), *(each.raters for each in codebooks))
    return dict(zip(dict.fromkeys(names), cycle(_DISTINCT)))


def shades(steps: int) -> list[str]:
    """Light to dark slate, for labels: hues are kept for raters."""
    shares = (step / max(steps - 1, 1) for step in range(steps))
    return [
        "#" + bytes(round(a + (b - a) * t) for a, b in zip(_LOWEST, _HIGHEST, strict=True)).hex()
        for t in shares
    ]
