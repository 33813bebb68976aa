import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import ndtri
from scipy.stats import multivariate_normal
from statsmodels.miscmodels.ordinal_model import OrderedModel

from benchmarks.panels import simulate_panel
from monitor.stats.rater_model import fit_rater_model
from monitor.stats.rater_model.design import lay_out
from monitor.stats.rater_model.likelihood import Curves, Grid, log_likelihood


def test_the_likelihood_is_that_of_a_bivariate_normal():
    ratings = simulate_panel(2, 50, per_item=2).ratings
    cuts, consistency = np.array([0.4, -0.3]), np.array([0.8, 0.5])
    curves = Curves(np.column_stack([cuts, np.arctanh(consistency)]), 0, Grid.spaced(0.3))
    signs = np.zeros((50, 2))
    signs[ratings.item, ratings.rater] = 1 - 2 * ratings.label

    def chance(sign):
        shared = sign.prod() * consistency.prod()
        return multivariate_normal(cov=[[1, shared], [shared, 1]], seed=0).cdf(sign * cuts)

    expected = np.log([chance(sign) for sign in signs]).sum()
    assert log_likelihood(lay_out(ratings), curves)[0] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("levels", [2, 4])
def test_the_gradient_is_the_likelihoods_slope(levels):
    design = lay_out(simulate_panel(4, 300, task_types=2, levels=levels).ratings)
    start = np.random.default_rng(0).normal(0, 0.4, (8, levels))

    def at(flat):
        return log_likelihood(design, Curves(flat.reshape(8, levels), 0, Grid.spaced(0.5)))

    slope = approx_fprime(start.ravel(), lambda flat: at(flat)[0])
    assert at(start)[1].ravel() == pytest.approx(slope, abs=0.01)


def test_severities_match_statsmodels_ordered_probit():
    ratings = simulate_panel(3, 3000, levels=3, seed=4).ratings
    others = np.eye(3)[ratings.rater][:, 1:]
    probit = OrderedModel(ratings.label, others, distr="probit").fit(method="bfgs", disp=False)
    expected = -np.append(0, probit.params[:2])
    found = [each.severity.value for each in fit_rater_model(ratings).raters]
    assert found == pytest.approx(expected - expected.mean(), abs=0.03)


def test_on_a_full_panel_the_cuts_are_the_probits_of_the_rates():
    ratings = simulate_panel(3, 5000, seed=5).ratings
    cuts = -ndtri(np.bincount(ratings.rater, ratings.label) / 5000)
    found = [each.severity.value for each in fit_rater_model(ratings).raters]
    assert found == pytest.approx(cuts - cuts.mean(), abs=0.01)
