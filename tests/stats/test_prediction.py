import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn.metrics import accuracy_score, balanced_accuracy_score, recall_score, roc_curve
from statsmodels.stats.proportion import confint_proportions_2indep

from monitor.stats.prediction import (
    FOLDS,
    above_fitted_threshold,
    deal_folds,
    right_out_of_sample,
    score_counts,
    score_guesses,
    spearman,
)

seeds = st.integers(0, 10_000)


@given(seeds, st.integers(2, 5))
def test_scores_match_scikit_learn(seed, classes):
    truth, guess = np.random.default_rng(seed).integers(classes, size=(2, 200))
    found = score_guesses(truth, truth == guess, classes)
    assert found.balanced_accuracy.value == pytest.approx(balanced_accuracy_score(truth, guess))
    assert found.accuracy == pytest.approx(accuracy_score(truth, guess))
    assert found.recall == pytest.approx(tuple(recall_score(truth, guess, average=None)))


def test_the_interval_is_newcombes_for_true_less_false_positives():
    found = score_counts(np.array([80, 70]), np.array([32, 56])).balanced_accuracy
    low, high = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert (found.low, found.high) == pytest.approx(((1 + low) / 2, (1 + high) / 2))


def test_one_class_has_no_balanced_accuracy():
    found = score_guesses(np.ones(5, dtype=int), np.ones(5), 2)
    assert (found.balanced_accuracy, found.accuracy, found.recall) == (None, 1, (None, 1))


@pytest.mark.parametrize("groups", [1000, 4000])
def test_a_column_of_ids_cannot_memorise_the_labels(groups):
    truth = np.random.default_rng(1).integers(2, size=4000)
    right = right_out_of_sample(np.arange(4000) % groups, truth, groups)
    assert score_guesses(truth, right, 2).balanced_accuracy.value == pytest.approx(0.5, abs=0.03)


def test_a_leak_is_found_although_present_is_never_the_commoner_label():
    group = np.repeat([0, 1], 1000)
    truth = (np.arange(2000) % 1000 < np.where(group, 300, 20)).astype(int)
    found = score_guesses(truth, right_out_of_sample(group, truth, 2), 2)
    assert found.balanced_accuracy.value == pytest.approx(balanced_accuracy_score(truth, group))


def test_thresholds_are_those_of_the_roc_curve_of_the_other_folds():
    random = np.random.default_rng(2)
    truth, group = random.integers(2, size=601), random.integers(2, size=601)
    score, fold = truth + 3 * group + random.normal(size=601), deal_folds(np.arange(601))
    expected = np.zeros(601, dtype=bool)
    for held_out in range(FOLDS):
        for code in (0, 1):
            others, own = (group == code) & (fold != held_out), (group == code) & (fold == held_out)
            false, true, cuts = roc_curve(truth[others], score[others], drop_intermediate=False)
            best = (true - false).argmax()
            expected[own] = score[own] > (cuts[best] + cuts[best + 1]) / 2
    assert (above_fitted_threshold(score, truth, group, fold) == expected).all()


@given(seeds)
def test_no_label_bears_on_the_guesses_of_its_own_fold(seed):
    random = np.random.default_rng(seed)
    truth, group = random.integers(2, size=200), random.integers(20, size=200)
    score, fold = random.normal(size=200), deal_folds(np.arange(200))
    flipped = np.where(fold == 3, 1 - truth, truth)
    before, after = (above_fitted_threshold(score, each, group, fold) for each in (truth, flipped))
    assert (before == after)[fold == 3].all()


@given(seeds)
def test_spearman_matches_scipy_with_ties_and_gaps(seed):
    a, b = np.random.default_rng(seed).integers(6, size=(2, 30)).astype(float)
    a[:3] = np.nan
    assert spearman(a, b) == pytest.approx(spearmanr(a, b, nan_policy="omit").statistic)


def test_spearman_is_undefined_on_a_constant():
    assert spearman(np.ones(5), np.arange(5.0)) is None
