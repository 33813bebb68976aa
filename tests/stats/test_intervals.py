import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from benchmarks.intervals import TASKS, coverage
from monitor.stats.intervals import student_95, wilson


def test_wilson_matches_statsmodels():
    hits, n = np.array([0, 1, 43, 156, 5]), np.array([7, 1, 156, 156, 10**6])
    found = wilson(hits, n)
    assert np.allclose([found.low, found.high], proportion_confint(hits, n, method="wilson"))


def test_a_share_of_nothing_is_undefined():
    assert wilson([0], [0]).at(0) is None


def test_students_quantile_is_within_one_percent():
    n = np.array([4, 5, 10, 30, 1000])
    assert student_95(n) == pytest.approx(stats.t.ppf(0.975, n - 1), rel=0.01)


@pytest.mark.parametrize("task", TASKS)
def test_intervals_hold_the_true_value_about_as_often_as_they_say(task):
    found = coverage(task, sizes=(30, 300), runs=400)
    assert min(found[30].values()) > 0.9
    assert all(0.91 < share < 0.99 for share in found[300].values())
