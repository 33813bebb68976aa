"""What every entry in the table of kinds must honour."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config import load_settings
from monitor.ratings import Scale
from monitor.rules import assess, chunks
from monitor.rules.kinds import KINDS
from monitor.simulate import Copying, Guessing, Rushing, Shift, Streaks, Timing
from tests.rules.one_rule import SCALES, campaign, in_pieces

PLAIN_RULES = {
    "plain_gap": {"kind": "plain_gap", "above": 0.3},
    "plain_rate": {"kind": "plain_rate", "above": 0.8, "window": 60},
    "plain_agreement": {"kind": "plain_agreement", "below": 0.2},
}
FAULTS = (
    Shift(rater=0, by=-0.3, start=350, end=750),
    Guessing(rater=1),
    Rushing(rater=1, start=300, end=600),
    Streaks(rater=2, share=0.95, start=700),
    Copying(rater=3, source=4),
    Shift(rater=None, by=0.25, start=900),
)


@cache
def every_kind():
    return load_settings(rules=PLAIN_RULES)


@cache
def troubled(scale, order):
    ratings = campaign(
        *FAULTS,
        raters=7,
        items=900,
        scale=SCALES[scale],
        order=order,
        item_variance=0.8,
        anchors=120,
        anchor_rounds=4,
        gold=500,
        joins={6: 200},
        timing=Timing(),
    )
    return ratings, assess(ratings, every_kind()).findings


def test_the_troubled_campaigns_set_off_every_kind():
    kind_of = {name: rule.kind for name, rule in every_kind().rules.items()}
    fired = {
        kind_of[finding.rule]
        for order in ("own", "queue")
        for finding in troubled("binary", order)[1]
    }
    assert fired == set(KINDS)


@settings(max_examples=12)
@given(
    scale=st.sampled_from(["binary", "five", "classes"]),
    order=st.sampled_from(["own", "queue"]),
    cuts=st.lists(st.integers(1, 8000), min_size=1, max_size=6),
    near=st.integers(0, 100),
)
def test_findings_are_the_same_whole_or_in_pieces(scale, order, cuts, near):
    ratings, whole = troubled(scale, order)
    row = np.flatnonzero(~ratings.superseded)[whole[near % len(whole)].fired.rating - 1]
    assert in_pieces(ratings, every_kind(), [*cuts, row, row + 1]) == whole


@pytest.mark.parametrize("order", ["own", "queue"])
def test_findings_do_not_depend_on_the_size_of_a_chunk(order, monkeypatch):
    ratings, whole = troubled("binary", order)
    monkeypatch.setattr(chunks, "CHUNK_ROWS", 701)
    assert assess(ratings, every_kind()).findings == whole


def test_later_ratings_do_not_change_what_had_fired():
    ratings, whole = troubled("binary", "queue")
    early = assess(ratings[:4000], every_kind()).findings
    seen = np.count_nonzero(~ratings.superseded[:4000])
    assert early
    assert [replace(each, ended=None) for each in early] == [
        replace(each, ended=None) for each in whole if each.fired.rating <= seen
    ]


def test_findings_do_not_depend_on_item_codes():
    ratings, whole = troubled("binary", "own")
    renumbered = assess(replace(ratings, item=899 - ratings.item), every_kind()).findings
    assert [replace(each, examples=()) for each in renumbered] == [
        replace(each, examples=()) for each in whole
    ]


@pytest.mark.parametrize("scale", ["binary", "five", "classes"])
def test_every_finding_says_what_how_much_since_when_and_what_next(scale):
    for finding in troubled(scale, "queue")[1]:
        assert finding.diagnosis and finding.next_step
        assert "nan" not in finding.summary and len(finding.summary) < 260
        assert finding.size.low <= finding.size.value <= finding.size.high
        assert 1 <= finding.onset.rating <= finding.fired.rating
        assert finding.ended is None or finding.fired.rating <= finding.ended.rating


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rows", [0, 1, 2, 50])
def test_a_log_that_has_hardly_begun_gives_no_verdict_either_way(rows):
    assessment = assess(troubled("binary", "own")[0][:rows], load_settings())
    assert not assessment.findings
    assert {each.verdict for each in assessment.verdicts} <= {"not enough evidence"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("ordinal", [False, True])
def test_a_log_with_one_label_raises_nothing(ordinal):
    ratings = campaign(items=300)
    codebook = replace(ratings.codebook, scale=Scale(("only",), ordinal=ordinal))
    same = replace(ratings, label=0 * ratings.label, codebook=codebook)
    assert not assess(same, load_settings()).findings
