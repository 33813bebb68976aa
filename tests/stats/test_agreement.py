import tracemalloc

import krippendorff
import numpy as np
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from monitor.figures.records import COEFFICIENTS
from monitor.ratings import Scale
from monitor.stats import by_item as by_item_module
from monitor.stats.agreement import agreement, agreement_by_group
from monitor.stats.by_item import by_item
from tests.figures.logs import YES_NO, from_matrix, from_rows, levels, random_matrix

_ = None
# Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability", counted from 0.
KRIPPENDORFF = [
    [0, 1, 2, 2, 1, 0, 3, 0, 1, _, _, _],
    [0, 1, 2, 2, 1, 1, 3, 0, 1, 4, _, 2],
    [_, 2, 2, 2, 1, 2, 3, 1, 1, 4, 0, _],
    [0, 1, 2, 2, 1, 3, 3, 0, 1, 4, 0, _],
]


def test_krippendorffs_example_gives_the_published_values():
    found = agreement(from_matrix(KRIPPENDORFF, levels(5)))
    assert (found.items, found.ratings) == (11, 40)
    assert found.alpha.value == pytest.approx(0.7434, abs=5e-5)
    assert found.alpha_ordinal.value == pytest.approx(0.8154, abs=5e-5)
    assert found.alpha_interval.value == pytest.approx(0.8491, abs=5e-5)
    assert found.gwet_ac1.value == pytest.approx(0.77544, abs=5e-6)


@pytest.mark.parametrize("seed", range(12))
def test_alpha_matches_the_krippendorff_package_with_missing_ratings(seed):
    labels = 3 + seed % 4
    matrix = random_matrix(seed, raters=2 + seed, items=60, labels=labels, missing=0.4)
    found = agreement(from_matrix(matrix, levels(labels, present_from=2)))
    measured = {
        "nominal": found.alpha,
        "ordinal": found.alpha_ordinal,
        "interval": found.alpha_interval,
    }
    for level, estimate in measured.items():
        expected = krippendorff.alpha(matrix, level_of_measurement=level)
        assert estimate.value == pytest.approx(expected, abs=1e-9)
    present = np.where(np.isnan(matrix), np.nan, matrix >= 2)
    assert found.alpha_present.value == pytest.approx(krippendorff.alpha(present), abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_fleiss_kappa_matches_statsmodels_when_each_item_gets_some_of_the_raters(seed):
    matrix = random_matrix(seed, raters=7, items=50, labels=4, missing=0)
    absent = np.random.default_rng(seed).random(matrix.shape).argsort(axis=0) < 3
    given = matrix.T[~absent.T].reshape(50, 4)
    found = agreement(from_matrix(np.where(absent, np.nan, matrix), levels(4, present_from=1)))
    for estimate, answers in [(found.fleiss_kappa, given), (found.fleiss_kappa_present, given > 0)]:
        assert estimate.value == pytest.approx(fleiss_kappa(aggregate_raters(answers)[0]))


def test_interval_alpha_uses_the_labels_numbers():
    matrix, values = random_matrix(1, 3, 40, 3, missing=0), (1.0, 2.0, 10.0)
    found = agreement(from_matrix(matrix, Scale(("1", "2", "10"), True, values)))
    assert found.alpha_interval.value == pytest.approx(
        krippendorff.alpha(np.array(values)[matrix.astype(int)], level_of_measurement="interval")
    )


def test_one_label_throughout_leaves_every_coefficient_undefined():
    found = agreement(from_matrix(np.ones((3, 20)), levels(3, present_from=1)))
    assert [name for name in COEFFICIENTS if getattr(found, name)] == ["observed"]
    assert found.observed.value == 1


@pytest.mark.parametrize("matrix", [[[0, 1]], [[0, _], [_, 1]], np.zeros((0, 0))])
def test_without_a_shared_item_nothing_is_defined(matrix):
    found = agreement(from_matrix(matrix, YES_NO))
    assert found.items == 0
    assert not any(getattr(found, name) for name in COEFFICIENTS)


@pytest.mark.parametrize(
    ("matrix", "alpha"),
    [
        ([[1, 1, 2], [1, 1, _], [_, 1, 2]], 1.0),
        ([[0, 1], [1, 0]], -0.5),
        ([[1, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 0]], 0.0),
    ],
    ids=["missing is not a label", "negative is not clipped", "one dissent among constants"],
)
def test_alpha_at_the_edges(matrix, alpha):
    found = agreement(from_matrix(matrix, levels(3))).alpha
    assert found.value == alpha
    assert found.low <= alpha <= found.high


def test_rows_given_twice_count_once():
    once = from_matrix(KRIPPENDORFF, levels(5))
    twice = from_rows(*(np.tile(x, 2) for x in (once.rater, once.item, once.label)), levels(5))
    assert agreement(twice) == agreement(once)


def test_continuous_values_need_no_table_of_labels_against_labels():
    count = 4000
    ratings = from_matrix(np.arange(count).reshape(-1, 2).T, levels(count))
    tracemalloc.start()
    found = agreement(ratings)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.alpha_interval.value == pytest.approx(1 - 6 / (count * (count + 1)))
    assert peak < count**2 / 8


def test_groups_and_blocks_change_no_figure(monkeypatch):
    ratings = from_matrix(random_matrix(3, 5, 90, 3, missing=0.3), levels(3, present_from=1))
    group = ratings.item % 4 - 1
    apart = tuple(agreement(ratings[group == code]) for code in range(3))
    monkeypatch.setattr(by_item_module, "BLOCK_ROWS", 7)
    assert agreement_by_group(by_item(ratings, group, 3)) == apart
