from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import cohens_kappa

from monitor.stats import agreement_tables
from monitor.stats.agreement_pairs import pair_agreement
from monitor.stats.by_item import by_item
from tests.figures.logs import YES_NO, from_matrix, levels, random_matrix


def pairs_of(matrix, scale):
    return pair_agreement(by_item(from_matrix(matrix, scale)))


@pytest.mark.parametrize("most_cells", [1 << 21, 300, 20], ids=["at once", "in runs", "listed"])
@pytest.mark.parametrize("present_from", [None, 2])
def test_every_pair_matches_scikit_learn(monkeypatch, most_cells, present_from):
    monkeypatch.setattr(agreement_tables, "MAX_CELLS", most_cells)
    matrix = random_matrix(most_cells, raters=6, items=80, labels=4, missing=0.4)
    found = pairs_of(matrix, levels(4, present_from))
    assert list(zip(found.a, found.b, strict=True)) == list(combinations(range(6), 2))
    for index, pair in enumerate(combinations(matrix, 2)):
        given = np.array(pair)[:, ~np.isnan(pair).any(axis=0)]
        a, b = given if present_from is None else given >= present_from
        weighted = cohen_kappa_score(*given, weights="quadratic", labels=range(4))
        assert found.n[index] == len(a)
        assert found.agreement.value[index] == pytest.approx(np.mean(a == b))
        assert found.kappa.value[index] == pytest.approx(cohen_kappa_score(a, b), abs=1e-9)
        assert found.weighted_kappa.value[index] == pytest.approx(weighted, abs=1e-9)


def test_on_many_items_the_intervals_are_those_of_statsmodels():
    matrix = random_matrix(0, raters=2, items=5000, labels=3, missing=0)
    table = np.histogram2d(*matrix, bins=3)[0]
    found = pairs_of(matrix, levels(3))
    for ours, weights in [(found.kappa, None), (found.weighted_kappa, "quadratic")]:
        theirs = cohens_kappa(table, wt=weights)
        assert ours.low[0] == pytest.approx(theirs.kappa_low, abs=1e-4)
        assert ours.high[0] == pytest.approx(theirs.kappa_upp, abs=1e-4)


def test_an_unused_level_keeps_its_place_on_the_scale():
    a, b = [0, 0, 1, 1, 3, 3, 1, 0], [0, 1, 1, 3, 3, 1, 1, 0]
    declared = cohen_kappa_score(a, b, weights="quadratic", labels=range(4))
    assert declared != pytest.approx(cohen_kappa_score(a, b, weights="quadratic"), abs=0.01)
    assert pairs_of([a, b], levels(4)).weighted_kappa.value[0] == pytest.approx(declared)


def test_kappa_is_undefined_for_a_pair_who_gave_one_label():
    found = pairs_of([[1, 1, 1], [1, 1, 1], [1, 0, 1]], YES_NO)
    assert found.kappa.at(0) is None
    assert found.agreement.value[0] == 1
    assert found.kappa.at(1).value == 0


def test_perfect_agreement_on_few_items_is_not_certain():
    found = pairs_of([[0, 1] * 5] * 2, YES_NO).kappa.at(0)
    assert found.value == found.high == 1
    assert found.low < 0.6


def test_raters_who_share_nothing_are_no_pair():
    found = pairs_of([[0, None], [1, 1], [None, 0]], YES_NO)
    assert (found.a.tolist(), found.b.tolist()) == ([0, 1], [1, 2])
