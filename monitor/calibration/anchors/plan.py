"""What `monitor anchors` has to say about a campaign."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from monitor.calibration.anchor_file import count_listed
from monitor.calibration.anchors.power import anchors_needed
from monitor.calibration.anchors.proposal import Anchor, propose_anchors
from monitor.calibration.listings import with_keys
from monitor.campaign import Campaign
from monitor.errors import MonitorError
from monitor.ratings import Codebook, Ratings
from monitor.store.items import ITEM

SMALLEST_GAP = 0.01
USUAL_GAPS = (0.10, 0.15, 0.20, 0.30)


@dataclass(frozen=True, eq=False)
class AnchorPlan:
    question: str | None  # the one with most ratings, where there are several
    gap: float
    needed: dict[float, int]  # by gap
    declared: int | None  # None where the settings declare none
    done: dict[str, int]  # by rater
    wanted: int
    proposed: tuple[Anchor, ...]
    table: pd.DataFrame  # the proposed ones, with their items' columns

    def to_dict(self) -> dict[str, Any]:
        cells = self.table.astype(object).where(self.table.notna(), None)
        return {
            "question": self.question,
            "gap": self.gap,
            "needed": self.needed[self.gap],
            "declared": self.declared,
            "done": self.done,
            "proposed": cells.to_dict("records"),
        }


def plan_anchors(campaign: Campaign, gap: float, count: int | None) -> AnchorPlan:
    """With no `count`, propose what the declared anchors lack to detect the gap."""
    if gap < SMALLEST_GAP:
        raise MonitorError(f"The gap to detect must be at least {SMALLEST_GAP:.0%}.")
    if not campaign.ledger.ratings:
        raise MonitorError("There are no ratings yet. Anchors are chosen from a pilot's.")
    pilot = max(campaign.questions, key=len)
    needed = anchors_needed(pilot, sorted({gap, *USUAL_GAPS}))
    declared = None
    done: dict[str, int] = {}
    if pilot.anchor is not None:
        declared, done = anchors_done(pilot[pilot.anchor])
        if campaign.settings.anchors:
            declared = max(declared, count_listed(campaign.settings.anchors))
    wanted = max(needed[gap] - (declared or 0), 0) if count is None else count
    proposed = propose_anchors(pilot, wanted)
    table = _as_table(proposed, pilot.codebook)
    question = pilot.codebook.question if len(campaign.questions) > 1 else None
    return AnchorPlan(question, gap, needed, declared, done, wanted, proposed, table)


def anchors_done(on_anchors: Ratings) -> tuple[int, dict[str, int]]:
    """How many anchors anyone has rated, and how many each rater has, by name."""
    names, done = on_anchors.codebook.raters, on_anchors.standing
    counts = np.bincount(done.rater, minlength=len(names)).tolist()
    return len(np.unique(done.item)), dict(sorted(zip(names, counts, strict=True)))


def _as_table(anchors: Sequence[Anchor], codebook: Codebook) -> pd.DataFrame:
    """A table that `--anchors` reads."""
    columns = {
        ITEM: np.array([each.item for each in anchors], dtype=np.int32),
        "task_type": [each.task_type for each in anchors],
        "pilot_kind": [each.kind for each in anchors],
        "pilot_answer": [each.label for each in anchors],
        "pilot_agreeing": [each.agreeing for each in anchors],
        "pilot_ratings": [each.ratings for each in anchors],
    }
    return with_keys(pd.DataFrame(columns), [codebook]).spelt_out()
