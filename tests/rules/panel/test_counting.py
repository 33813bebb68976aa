import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.ratings import Scale
from monitor.rules.chunks import in_chunks
from monitor.rules.memory import Memory
from monitor.rules.panel.aspects import MOST_CLASSES, MOST_CUTS, Aspects
from monitor.rules.panel.contrasts import DEPTH, FRESH, HINDSIGHT, UNIT
from monitor.rules.panel.counts import Counts
from monitor.rules.panel.history import History
from monitor.rules.panel.runs import common_inflation, find_changes
from monitor.rules.panel.tables import ALWAYS, NEVER, table_shape, tabulate
from monitor.simulate import BINARY, THREE_LEVEL, classes
from tests.rules.one_rule import campaign, table

PRESENT = Aspects.of(BINARY)


def chunk_of(ratings):
    return next(in_chunks(ratings, 0, np.zeros(len(ratings.codebook.raters), int)))[0]


def tables_of(ratings, lengths, outsider=None):
    chunk = chunk_of(ratings)
    raters = np.arange(len(ratings.codebook.raters))
    changes, _ = find_changes(chunk, np.zeros((2, len(raters)), int), PRESENT)
    trusted_from = np.where(raters == outsider, NEVER, ALWAYS)
    return tabulate(chunk, np.array(lengths), changes, PRESENT, trusted_from)


def totals_of(ratings, outsider=None):
    tables = tables_of(ratings, [len(ratings)], outsider)
    return Counts(tables.fresh + tables.hindsight)


def stretches_of(ratings):
    chunk = chunk_of(ratings)
    codebook = ratings.codebook
    history = History(
        Memory(), table_shape(PRESENT, len(codebook.task_types), len(codebook.raters))
    )
    ends, steps, length = history.plan(chunk, most=10_000)
    tables = tables_of(ratings, np.diff(ends + 1, prepend=0, append=length))
    return history.preview(chunk, ends, steps, tables, stride=1).stretches


def test_every_entry_is_a_whole_number():
    assert (FRESH % 1 == 0).all() and (HINDSIGHT % 1 == 0).all()


@given(st.integers(2, DEPTH), st.integers(0, 1000))
def test_a_raters_credits_add_up_to_their_answers_less_the_items_means(raters, seed):
    labels = np.random.default_rng(seed).integers(2, size=(30, raters))
    totals = totals_of(table(labels))
    expected = (labels - labels.mean(axis=1, keepdims=True)).sum(axis=0)
    assert totals.surplus.ravel() / UNIT == pytest.approx(expected)
    assert totals.weight.ravel() / UNIT == pytest.approx(30 * (1 - 1 / raters))
    assert (totals.shared == 30).all()


@pytest.mark.parametrize("outsider", range(4))
def test_a_blamed_rater_is_still_scored_but_leaves_no_mark_on_the_others(outsider):
    labels = np.random.default_rng(0).integers(2, size=(50, 4))
    totals = totals_of(table(labels), outsider)
    without = totals_of(table(np.delete(labels, outsider, axis=1)))
    assert np.array_equal(np.delete(totals.table, outsider, axis=-1), without.table)
    assert totals.surplus[..., outsider] == totals_of(table(labels)).surplus[..., outsider]


@pytest.mark.parametrize("repeat", [0, 0.3, 0.6])
def test_the_inflation_is_that_of_a_markov_chain(repeat):
    random = np.random.default_rng(0)
    labels, repeats = random.integers(2, size=(20_000, 2)), random.random((20_000, 2)) < repeat
    source = np.maximum.accumulate(np.where(repeats, 0, np.arange(20_000)[:, None]))
    totals = totals_of(table(np.take_along_axis(labels, source, axis=0)))
    factor = common_inflation(totals, is_paired=np.array([False]))
    assert factor == pytest.approx((1 + repeat) / (1 - repeat), rel=0.04)


def test_the_shares_of_all_stretches_stay_within_the_budget():
    stretches = stretches_of(campaign(raters=2, items=30_000))
    tests = set(zip(stretches.start.tolist(), stretches.share.tolist(), strict=True))
    assert 0.8 < sum(share for _, share in tests) <= 1


@pytest.mark.parametrize(
    ("scenario", "is_paired"),
    [
        ({}, False),
        ({"per_day": 100}, False),
        ({"order": "queue", "raters_per_item": 1}, False),
        ({"order": "queue"}, True),
        ({"order": "queue", "raters": 2, "speeds": (0.2, 2)}, True),
    ],
)
def test_only_shared_items_are_used_in_a_queue(scenario, is_paired):
    assert stretches_of(campaign(**scenario)[:600]).is_paired[-1] == is_paired


def test_scales_become_a_bounded_number_of_aspects():
    slider = Scale(tuple(map(str, range(101))), ordinal=True)
    assert Aspects.of(THREE_LEVEL).names == ("present",)
    assert Aspects.of(Scale(("no", "yes"), present=(False, True))).names == ("“yes”",)
    assert Aspects.of(Scale(("cat", "dog"))).names == ("“dog”",)
    assert Aspects.of(Scale(("1", "2", "3"), ordinal=True)).names == ("“2” or higher", "“3”")
    assert len(Aspects.of(slider)) == MOST_CUTS
    assert Aspects.of(classes(100)).holds.shape == (MOST_CLASSES, 100)
    assert (Aspects.of(classes(100)).holds.sum(axis=0) == 1).all()
