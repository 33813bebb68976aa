import numpy as np
import pytest

from monitor.simulate import Copying
from tests.rules.one_rule import campaign, found, named, table


def panel(skills, items=2000):
    """Each rater's skill is the item's share of the variance behind their answers."""
    random, skill = np.random.default_rng(0), np.array(skills)
    noise = random.standard_normal((items, len(skill))) * (1 - skill) ** 0.5
    return random.standard_normal((items, 1)) * skill**0.5 + noise > 0


@pytest.mark.parametrize("raters", [3, 5, 20])
def test_a_pair_who_copy_are_named_together(raters):
    ratings = campaign(Copying(source=2), raters=raters, items=800, order="queue")
    (finding,) = found("copying", ratings)
    assert finding.raters == ("rater_0", "rater_2") and finding.size.value == 1


def test_a_ring_is_not_reported_pair_by_pair():
    ring = [Copying(rater=rater, source=0) for rater in range(1, 4)]
    findings = found("copying", campaign(*ring, raters=12, items=1500))
    assert len(findings) <= 3
    assert {name for pair in named(findings) for name in pair} == {f"rater_{n}" for n in range(4)}


@pytest.mark.parametrize(
    "skills",
    [[1, 1], [1, 1, 1], [0.9, 0.9, 0.5, 0.5, 0.5], [0.995, 0.995, 0], [0.99, 0.99, 0.99, 0, 0]],
)
def test_good_raters_are_not_accused(skills):
    assert not found("copying", table(panel(skills)))


def test_an_easy_batch_accuses_nobody():
    assert not found("copying", table(np.vstack([panel([0.5] * 5), panel([1] * 5)])))


def test_copying_ends_after_the_pair_differ_again():
    (finding,) = found("copying", campaign(Copying(source=1, end=800), order="queue"))
    assert finding.ended.rating > 5 * 800
