"""Raters who have something in common in the raters file, taken as one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from monitor.ratings import Bools, Codebook, Floats
from monitor.rules.panel.comparison import TINY
from monitor.rules.panel.difference import Difference


@dataclass(frozen=True)
class Groups:
    names: tuple[str, ...]  # such as "set-up = earbuds"
    members: Bools  # [group, rater]

    def __len__(self) -> int:
        return len(self.names)

    @classmethod
    def of(cls, codebook: Codebook) -> Self:
        groups = {
            f"{trait} = {column.names[code]}": column.codes == code
            for trait, column in codebook.traits.items()
            for code in np.flatnonzero(np.bincount(column.codes + 1)[1:] > 1)
        }
        names = tuple(sorted(groups))
        return cls(names, np.array([groups[name] for name in names], dtype=bool))

    def minorities(self, seen: Bools) -> Bools:
        """By stretch and group. A majority is the reference for the rest, and is never named."""
        sizes = seen.astype(int) @ self.members.T
        is_minority: Bools = (sizes > 1) & (2 * sizes <= seen.sum(axis=1, keepdims=True))
        return is_minority

    def all_of(self, holds: Bools) -> Bools:
        return ~(~holds @ self.members.T)

    def strongest(self, evidence: Floats) -> Floats:
        return np.stack([evidence[..., each].max(axis=-1) for each in self.members], axis=-1)

    def estimate(self, by_rater: Difference, trusted: Bools) -> Difference:
        """Each group against the other raters.

        A member's own gap is diluted by the fellow members among their colleagues. That is undone
        here, and the weight falls to match.
        """
        members = self.members.T.astype(float)
        pooled = by_rater.weight @ members + TINY
        reference = by_rater.weight * trusted[:, None, None, :]
        shares = reference / (reference.sum(axis=-1, keepdims=True) + TINY)
        together = shares @ members + TINY
        undiluted = np.maximum(1 - together, TINY) / np.maximum(
            1 - shares**2 @ members / together, TINY
        )
        return Difference(
            (by_rater.value * by_rater.weight) @ members / pooled / undiluted,
            pooled * undiluted**2,
            (by_rater.spread * by_rater.weight) @ members / pooled,
        )
