"""Which answers count as right on an item whose answer is known."""

import numpy as np

from monitor.ratings import Bools, Scale


def slack(scale: Scale) -> int:
    """How many steps an answer may be out: a quarter of an ordinal scale with no present set."""
    return (len(scale.labels) - 1) // 4 if scale.ordinal and scale.present is None else 0


def right_answers(scale: Scale) -> Bools:
    """As [answer, gold]. Where labels mean present or not, only that has to match."""
    right: Bools = np.abs(scale.classes[:, None] - scale.classes) <= slack(scale)
    return right
