import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.figures import compute_figures
from monitor.ratings import Scale
from monitor.stats import rates as rates_module
from monitor.stats.rates import rolling_rates
from tests.figures.logs import YES_NO, from_matrix, from_rows, levels

GROUPS = {"later": (1, 2)}


def random_log(seed, size=400, scale=YES_NO):
    random = np.random.default_rng(seed)
    item = random.integers(150, size=size)
    task_type = np.append(item[:-1] % 3, 2)
    rater, label = random.integers(4, size=size), random.integers(len(scale.labels), size=size)
    return from_rows(rater, item, label, scale, task_type, GROUPS, anchor=item < 30)


@given(st.integers(0, 1000), st.integers(1, 60), st.sampled_from([16, 1 << 18]))
def test_rates_match_a_plain_count_of_each_raters_own_standing_ratings(seed, window, block):
    ratings = random_log(seed)
    log = pd.DataFrame({x: getattr(ratings, x) for x in ("rater", "item", "task_type", "label")})
    log = log.drop_duplicates(["rater", "item"], keep="last")
    members = {None: (0, 1, 2), "t0": (0,), "t1": (1,), "t2": (2,), **GROUPS}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rates_module, "_BLOCK_ROWS", block)
        figures = compute_figures(ratings, window)
    assert len(figures.rates + figures.rater_rates) == 4 * len(members)
    for rate in figures.rates + figures.rater_rates:
        own = log[(log.rater == int(rate.rater[1:])) & log.task_type.isin(members[rate.task_type])]
        for found, labels in [(rate.cumulative, own.label), (rate.rolling, own.label[-window:])]:
            assert (found.n, found.present) == (len(labels), labels.sum())
            assert found.rate.low <= labels.mean() <= found.rate.high


@pytest.mark.parametrize("has_two_types", [False, True])
def test_overall_agreement_does_not_depend_on_task_types(has_two_types):
    ratings = random_log(0)
    task_type = (ratings.item + has_two_types * ratings.rater) % 3
    split, whole = (
        compute_figures(replace(ratings, task_type=each), 20).to_dict()["agreement"]
        for each in (task_type, 0 * task_type)
    )
    assert split.pop("by_task_type") != whole.pop("by_task_type")
    assert split == whole


def test_a_rolling_series_ends_at_the_rolling_rate():
    ratings = random_log(1)
    series = rolling_rates(ratings, 20, GROUPS["later"], points=5)
    ends = [r.rolling.rate.value for r in compute_figures(ratings, 20).rates if r.is_group]
    assert [series[code].rate.value[-1] for code in range(4)] == ends
    assert all(each.n.max() == 20 and len(each.rows) == 5 for each in series.values())


@given(st.integers(0, 1000))
def test_no_figure_depends_on_how_raters_and_items_were_numbered(seed):
    ratings, random = random_log(seed, scale=levels(4, 2)), np.random.default_rng(seed)
    order = random.permutation(4)
    names = tuple(ratings.codebook.raters[code] for code in np.argsort(order))
    renumbered = replace(
        ratings,
        codebook=replace(ratings.codebook, raters=names),
        rater=order[ratings.rater],
        item=random.permutation(900)[ratings.item],
    )
    assert compute_figures(renumbered, 10).to_dict() == compute_figures(ratings, 10).to_dict()


def test_the_json_has_the_documented_shape():
    found = compute_figures(random_log(2), 10).to_dict()
    pair_keys = {"a", "b", "n", "kappa"}
    assert {"rater", "task_type", "n", "rate", "low", "high", "rolling_rate"} < set(
        found["rates"][0]
    )
    assert found["agreement"]["alpha"] == found["agreement"]["alpha_present"]
    assert pair_keys < set(found["agreement"]["pairs"][0])
    assert pair_keys < set(found["agreement"]["anchor_pairs"][0])
    assert [each["task_type"] for each in found["agreement"]["by_task_type"]] == ["t0", "t1", "t2"]


def test_anchor_figures_use_only_the_anchors():
    ratings = random_log(3)
    whole, anchors = compute_figures(ratings, 10), compute_figures(ratings[ratings.anchor], 10)
    assert whole.anchor_agreement == anchors.agreement != whole.agreement
    assert whole.to_dict()["agreement"]["anchor_pairs"] == anchors.to_dict()["agreement"]["pairs"]


def test_without_a_present_set_there_are_shares_and_no_rate():
    ratings = from_matrix([[0, 1, 1, 1]], Scale(("dog", "cat", "eel")))
    [row] = compute_figures(ratings, 2).to_dict()["rates"]
    assert row["rate"] is row["rolling_rate"] is None
    assert row["shares"] == {"cat": 0.75, "dog": 0.25, "eel": 0}
    assert row["rolling_shares"]["cat"] == 1


@pytest.mark.parametrize("matrix", [np.ones((3, 4)), [[1]], np.zeros((0, 0))])
def test_undefined_figures_are_null(matrix):
    found = compute_figures(from_matrix(matrix, levels(3, 1)), 10).to_dict()
    agreement = json.loads(json.dumps(found, allow_nan=False))["agreement"]
    assert agreement["alpha"] is agreement["alpha_present"] is None
    assert all(pair["kappa"] is None for pair in agreement["pairs"])
