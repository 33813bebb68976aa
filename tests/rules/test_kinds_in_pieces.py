"""Each kind on a campaign that makes it fire: however it is cut, and whatever its size."""

from dataclasses import replace

import numpy as np
import pytest

from monitor.rules import assess
from monitor.simulate import Copying, Guessing, Rushing, Shift, Streaks, Timing
from tests.rules.one_rule import SCALES, campaign, in_pieces, only

SPELL = {"start": 200, "end": 650}
CHECKED = {"item_variance": 0.85, "anchors": 900}
UNLOGGED = Timing(logged=False, clip_seconds=None, page=2)
CASES = {
    "plain_gap": ({"above": 0.25, "window": 60}, Shift(by=-0.5, **SPELL), {}),
    "plain_rate": ({"above": 0.8, "window": 60}, Streaks(share=0.98, **SPELL), {}),
    "plain_agreement": ({"below": 0.3, "window": 60}, Guessing(**SPELL), CHECKED),
    "agreement": ({}, Guessing(end=500), CHECKED),
    "gold": ({"floor": 0.85}, Guessing(**SPELL), {"item_variance": 0.95, "gold": 1000}),
    "rushing": ({}, Rushing(**SPELL), {"timing": Timing()}),
    "rushing unlogged": ({}, Rushing(seconds=0.1, share=1, **SPELL), {"timing": UNLOGGED}),
    "streak": ({}, Streaks(share=0.95, **SPELL), {}),
    "streak leading": ({}, Streaks(rater=3, share=0.95, **SPELL), {"order": "queue"}),
    "copying": ({}, Copying(source=1, end=650), {"order": "queue"}),
    "team_shift": (
        {},
        Shift(rater=None, by=-0.3, start=600, end=1100),
        {"item_variance": 0.8, "anchors": 150, "anchor_rounds": 6, "gold": 400},
    ),
}


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("case", CASES)
def test_a_fault_gives_the_same_full_findings_whole_or_in_pieces(case, scale):
    rule, fault, scenario = CASES[case]
    settings = only(case.split()[0], **rule)
    ratings = campaign(
        fault, raters=4, items=1000, scale=SCALES[scale], speeds=(0.8, 1.2), **scenario
    )
    whole = assess(ratings, settings).findings
    assert whole
    for finding in whole:
        assert finding.size.low <= finding.size.value <= finding.size.high
        assert finding.onset.rating <= finding.fired.rating
        assert finding.next_step and "nan" not in finding.summary
    cuts = np.random.default_rng(0).integers(1, len(ratings), 7)
    around = [whole[0].fired.rating + step for step in (-1, 0)]
    assert in_pieces(ratings, settings, [1, 2, *cuts, *around]) == whole


@pytest.mark.parametrize("case", CASES)
def test_one_rater_and_one_label_raise_no_sequential_alarm(case):
    rule, _, scenario = CASES[case]
    ratings = campaign(raters=1, items=1000, **scenario)
    gold = None if ratings.gold is None else np.minimum(ratings.gold, 0)
    scale = replace(SCALES["classes"], labels=("only",))
    codebook = replace(ratings.codebook, scale=scale)
    ratings = replace(ratings, label=0 * ratings.label, gold=gold, codebook=codebook)
    findings = assess(ratings, only(case.split()[0], **rule)).findings
    assert len(findings) == (case == "plain_rate")
