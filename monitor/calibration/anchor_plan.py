"""What `monitor anchors` has to say about a campaign."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from monitor import sources
from monitor.calibration.anchors import Anchor, anchors_done, anchors_needed, propose_anchors
from monitor.calibration.listings import list_anchors
from monitor.campaign import Campaign
from monitor.errors import MonitorError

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
        return {
            "question": self.question,
            "gap": self.gap,
            "needed": self.needed[self.gap],
            "declared": self.declared,
            "done": self.done,
            "proposed": self.table.astype(object)
            .where(self.table.notna(), None)
            .to_dict("records"),
        }


def plan_anchors(campaign: Campaign, gap: float, count: int | None) -> AnchorPlan:
    """With no `count`, propose what the declared anchors lack to detect the gap."""
    if gap < SMALLEST_GAP:
        raise MonitorError(f"The gap to detect must be at least {SMALLEST_GAP:.0%}.")
    if not campaign.ledger.ratings:
        raise MonitorError("There are no ratings yet. Anchors are chosen from a pilot's.")
    pilot = max(campaign.questions, key=len)
    needed = anchors_needed(pilot, sorted({gap, *USUAL_GAPS}))
    declared, done = None, {}
    if pilot.anchor is not None:
        declared, done = anchors_done(pilot)
        if campaign.settings.anchors:  # it may list items that nobody has reached
            rows = set(zip(*sources.read_table(campaign.settings.anchors).values(), strict=True))
            declared = max(declared, sum(map(any, rows)))
    wanted = max(needed[gap] - (declared or 0), 0) if count is None else count
    proposed = propose_anchors(pilot, wanted)
    table = list_anchors(proposed, pilot.codebook)
    question = pilot.codebook.question if len(campaign.questions) > 1 else None
    return AnchorPlan(question, gap, needed, declared, done, wanted, proposed, table)
