import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import rel_entr
from scipy.stats import norm

from monitor.stats.sequential import (
    NO_EVIDENCE,
    bernoulli_evidence,
    evidence_beyond,
    mixture_boundary,
    scan,
    start_weight,
    ticks,
)


def test_the_start_weights_sum_to_one():
    assert 0.999 < start_weight(np.arange(1_000_000)).sum() <= 1


@given(st.lists(st.lists(st.integers(-5, 4), min_size=1, max_size=20), min_size=1, max_size=4))
def test_the_scan_agrees_with_trying_every_start(streams):
    firsts = np.cumsum([0, *map(len, streams)])[:-1]
    hurdles = [5 + np.arange(len(stream)) // 3 for stream in streams]
    carried = np.full(len(streams), NO_EVIDENCE)
    result = scan(np.concatenate(streams), np.concatenate(hurdles), firsts, carried)
    for number, (stream, hurdle) in enumerate(zip(streams, hurdles, strict=True)):
        for stop in range(len(stream)):
            level = max(sum(stream[start : stop + 1]) - hurdle[start] for start in range(stop + 1))
            if level >= 0:
                break
        assert (result.stop[number] - firsts[number], result.level[number]) == (stop, level)


def test_healthy_streams_cross_within_the_budget_and_faulty_ones_nearly_always():
    def crossing_share(rate):
        hits = np.random.default_rng(0).random(500 * 1000) < rate
        hurdle = np.tile(-np.log(0.2 * start_weight(np.arange(1000))), 500)
        evidence, firsts = bernoulli_evidence(hits, 0.3, 0.5), np.arange(500) * 1000
        return np.mean(
            scan(ticks(evidence), ticks(hurdle), firsts, np.full(500, NO_EVIDENCE)).level >= 0
        )

    assert 0.02 < crossing_share(0.3) <= 0.2
    assert crossing_share(0.5) > 0.99


def test_the_mixture_boundary_is_where_the_bayes_factor_reaches_the_budget():
    information = np.array([0.5, 4, 1000])
    z = mixture_boundary(information, 0.01)
    assert norm.pdf(z, scale=np.sqrt(1 + information)) / norm.pdf(z) == pytest.approx(100)


def test_random_walks_cross_the_mixture_boundary_within_the_budget():
    n = np.arange(1, 1001)
    z = np.random.default_rng(0).standard_normal((1000, 1000)).cumsum(axis=1) / np.sqrt(n)
    assert 0.03 < (np.abs(z) > mixture_boundary(n * 1.0, 0.1)).any(axis=1).mean() <= 0.1


@pytest.mark.parametrize(("rate", "gap"), [(0.5, 0.2), (0.35, 0.25), (0.1, 0.2), (0.02, 0.1)])
def test_the_evidence_is_near_the_binomial_log_likelihood_ratio(rate, gap):
    exact = 100 * (rel_entr(rate + gap, rate) + rel_entr(1 - rate - gap, 1 - rate))
    assert evidence_beyond(0, gap, 100, rate * (1 - rate)) == pytest.approx(exact, rel=0.15)


def test_the_tolerance_applies_in_full_to_a_precise_estimate():
    assert evidence_beyond(0.08, 0.079, 1e6, 0.25) == 0
    assert evidence_beyond(0.08, 0.09, 1e6, 0.25) == pytest.approx(0.01**2 * 1e6 / 0.5, rel=0.01)
