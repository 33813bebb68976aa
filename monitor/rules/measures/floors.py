"""Evidence that a subject misses more often than a floor allows, and that they no longer do."""

import numpy as np

from monitor.ratings import Bools, Floats, Ints

# The shortfall that the test is tuned to, in units of kappa. It narrows as items add up, since a
# wide one would have shown by then.
_FIRST_SHORTFALL, _LAST_SHORTFALL, _NARROWING_ITEMS = 0.42, 0.16, 100
_STILL_LOW, _RECOVERED = 0.1, -0.15


def floor_evidence(
    miss: Floats | Bools, allowed: Floats | float, chance: Floats | float, n: Ints
) -> tuple[Floats, Floats]:
    """For breach and for recovery. `allowed` is the mean miss at the floor, and `chance` a blind
    guess's. The ratios are linear in `miss`, so they are valid for any miss of at least 0."""

    def evidence(null: Floats | float, step: Floats | float) -> Floats:
        mean = np.clip(null, 0.02, 0.95)
        bet = (np.clip(mean + step, 0.005, 0.99) - mean) / (mean * (1 - mean))
        ratio: Floats = np.maximum(1 + bet * (miss - mean), 0.005)
        return np.log(ratio)

    shortfall = np.maximum(_FIRST_SHORTFALL / np.sqrt(1 + n / _NARROWING_ITEMS), _LAST_SHORTFALL)
    return (
        evidence(allowed, chance * shortfall),
        evidence(allowed + chance * _STILL_LOW, chance * (_RECOVERED - _STILL_LOW)),
    )
