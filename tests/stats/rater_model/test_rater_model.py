from dataclasses import replace

import numpy as np
import pytest

from benchmarks.panels import simulate_panel
from benchmarks.severity import measure
from monitor.ratings import Scale
from monitor.simulate import Scenario, classes, simulate
from monitor.stats.rater_model import fit_by_label, fit_rater_model, obstacle, what_if


def severities(model):
    return [each.severity.value for each in model.raters]


@pytest.mark.parametrize(
    ("design", "campaigns"),
    [
        ({"raters": 4, "items": 600, "task_types": 2, "levels": 3}, 50),
        ({"raters": 100, "items": 100, "per_item": 50, "spread": 0.8}, 3),
        ({"raters": 40, "items": 3000, "task_types": 30}, 2),
        ({"raters": 1000, "items": 8000}, 1),
    ],
)
def test_intervals_cover_known_severities(design, campaigns):
    found = measure(campaigns, **design)
    assert 0.9 < found["severity"] < 0.995
    assert 0.9 < found["by task type"] < 0.995
    assert abs(found["consistency bias"]) < 0.04


def test_a_rater_is_not_judged_by_the_task_types_that_they_got():
    ratings = simulate_panel(5, 6000, task_types=2, spread=0).ratings
    dealt = ratings[(ratings.rater != 0) | (ratings.task_type == 1) | (ratings.item % 20 == 0)]
    assert dealt.label[dealt.rater == 0].mean() < dealt.label.mean() - 0.1
    assert severities(fit_rater_model(dealt)) == pytest.approx([0] * 5, abs=0.05)


def test_teams_are_not_judged_by_their_batches():
    ratings = simulate_panel(3, 4000, task_types=2, spread=0).ratings
    teams = replace(
        ratings,
        codebook=replace(ratings.codebook, raters=tuple("abcdef")),
        rater=ratings.rater + 3 * ratings.task_type,
        task_type=0 * ratings.task_type,
    )
    model = fit_rater_model(teams)
    assert model.raters[0].rate > model.raters[3].rate + 0.25
    assert severities(model) == pytest.approx([0] * 6, abs=0.05)
    assert model.fit.p_equal_cuts > 0.01


def test_a_rater_who_shares_nothing_with_an_overlapping_panel_has_no_severity():
    ratings = simulate_panel(4, 500).ratings
    apart = replace(ratings, item=ratings.item + 500 * (ratings.rater == 3))
    assert [bool(each.severity) for each in fit_rater_model(apart).raters] == [True] * 3 + [False]


def test_the_order_of_rows_and_of_codes_does_not_matter():
    ratings = simulate_panel(6, 500, task_types=2, levels=3).ratings
    shuffled = ratings[np.random.default_rng(0).permutation(len(ratings))]
    renamed = replace(shuffled, rater=5 - shuffled.rater, item=499 - shuffled.item)
    expected = severities(fit_rater_model(ratings))
    assert severities(fit_rater_model(renamed))[::-1] == pytest.approx(expected, abs=1e-4)


def test_adjusted_labels_beat_the_majority_and_mean_their_probability():
    panel = simulate_panel(30, 6000, spread=0.8)
    adjusted = fit_rater_model(panel.ratings).adjusted_labels()
    truth, majority = panel.strength > 0, np.bincount(panel.ratings.item, panel.ratings.label) > 1
    right = adjusted.level == truth
    assert right.mean() > (majority == truth).mean() + 0.01
    for band in (adjusted.probability < 0.8, adjusted.probability >= 0.8):
        assert right[band].mean() == pytest.approx(adjusted.probability[band].mean(), abs=0.03)


def test_what_ifs_match_panels_simulated_without_each_cause():
    def disagreement(**design):
        ratings = simulate_panel(3, 20_000, seed=3, **design).ratings
        present = np.bincount(ratings.item, ratings.label)
        return (present * (3 - present)).mean(), ratings.label.var()

    actual, noiseless = disagreement(), disagreement(consistency=(1, 1))
    aligned = disagreement(spread=0)
    found, _ = what_if([fit_rater_model(simulate_panel(3, 20_000, seed=3).ratings)])
    assert found.threshold_share == pytest.approx(noiseless[0] / actual[0], abs=0.03)
    assert found.noise_share == pytest.approx(np.divide(*aligned) / np.divide(*actual), abs=0.03)


def test_equal_thresholds_are_rarely_called_different():
    panels = (simulate_panel(5, 300, task_types=2, spread=0, seed=seed) for seed in range(40))
    assert sum(fit_rater_model(each.ratings).fit.p_equal_cuts < 0.05 for each in panels) <= 4


def test_a_rater_who_never_varies_gets_a_finite_interval():
    ratings = simulate_panel(4, 400).ratings
    stuck = replace(ratings, label=np.where(ratings.rater == 2, 1, ratings.label))
    found = fit_rater_model(stuck).raters[2].severity
    assert -6 < found.low < found.high < -0.5


def test_a_sliders_values_are_merged_into_levels():
    ratings = simulate_panel(3, 300).ratings
    slider = Scale(tuple(map(str, range(101))), ordinal=True)
    label = ratings.label * 50 + np.random.default_rng(0).integers(51, size=900)
    model = fit_rater_model(
        replace(ratings, label=label, codebook=replace(ratings.codebook, scale=slider))
    )
    assert 5 < len(model.design.levels.names) <= 11
    assert model.rate_of.endswith("or higher")


def test_obstacles_are_named():
    ratings = simulate_panel(3, 50).ratings
    for part, reason in [(ratings.rater == 0, "two raters"), (ratings.label == 0, "the same")]:
        assert reason in obstacle(ratings[part])
        assert fit_rater_model(ratings[part]) is None
        assert fit_by_label(ratings[part]) == {}


@pytest.mark.parametrize(("labels", "models"), [(2, 0), (4, 4), (13, 0)])
def test_a_few_unordered_labels_get_a_model_each(labels, models):
    assert len(fit_by_label(simulate(Scenario(items=200, scale=classes(labels))).ratings)) == models
