import json
import re

import krippendorff
import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

import monitor
from benchmarks.panels import KAPPAS, voicenet_like
from monitor.auditing import headlines
from monitor.config import load_settings
from monitor.simulate import FIVE_POINT, Scenario, Shift, classes, simulate
from monitor.stats.rater_model import fit_rater_model

PROMPT = ["file_name", "queried_emotion", "task_type"]


def by_prompt(log):
    return log.pivot(index=PROMPT, columns="username", values="rating")


def causes(log):
    return monitor.audit(log).to_dict()["disagreement"]["main_causes"]


def test_the_simulated_log_has_voicenets_kappas(voicenet):
    present = (by_prompt(voicenet) != "not_present").to_numpy().T
    kappas = [cohen_kappa_score(present[a], present[b]) for a, b in [(0, 1), (0, 2), (1, 2)]]
    assert kappas == pytest.approx(KAPPAS, abs=0.025)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_reaches_voicenets_conclusions_unaided(seed):
    audit = monitor.audit(voicenet_like(seed=seed))
    found, said = audit.to_dict(), " ".join(audit.headlines)
    assert found["baseline"]["balanced_accuracy"] == pytest.approx(0.716, abs=0.015)
    for each in found["agreement"]["by_task_type"]:
        assert (each["alpha"] < 0) == (each["name"] != "affirmative")
    assert "alpha is negative" in said
    assert "Thresholds are a main cause" in said
    assert "follows user_1, the middle rater" in said
    assert "Adjusted labels lean on the task type" in said


def test_figures_within_task_types_match_krippendorff_and_pandas(voicenet, voicenet_audit):
    found = voicenet_audit.agreement.set_index("name")
    for name, answers in by_prompt(voicenet).groupby("task_type"):
        present = (answers != "not_present").to_numpy(dtype=float).T
        both = (answers == "not_present").any(axis=1) & (answers == "strongly_present").any(axis=1)
        expected = [krippendorff.alpha(present), both.mean(), present.mean()]
        row = found.loc[name, ["alpha", "opposite_ends", "prevalence"]]
        assert list(row) == pytest.approx(expected, abs=1e-6)


def test_an_item_counts_under_the_task_type_that_most_of_its_ratings_have(log_of):
    log = log_of(["++-", "--+"] * 2, task_type=["chat", "chat", "review", "review"])
    log.loc[log.index[-1], "task_type"] = "chat"
    audited, checked = monitor.audit(log, item="item"), monitor.check(log, item="item")
    for found in (audited, checked):
        by_task_type = found.to_dict()["agreement"]["by_task_type"]
        assert [each["shared_items"] for each in by_task_type] == [2, 2]


def test_closeness_to_the_majority_matches_pandas(voicenet, voicenet_audit):
    present = by_prompt(voicenet) != "not_present"
    expected = present.eq(present.sum(axis=1) > 1, axis=0).mean().to_dict()
    found = voicenet_audit.raters.set_index("rater").with_majority.to_dict()
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("signal", [0.001, 0.6])
@pytest.mark.parametrize("scale", [{}, {"scale": FIVE_POINT}, {"scale": classes(4)}])
def test_equal_thresholds_are_called_noise(signal, scale):
    log = simulate(Scenario(items=800, offset=0, item_variance=signal, **scale), seed=1).frame()
    audit = monitor.audit(log)
    assert audit.to_dict()["disagreement"]["main_causes"] == ["noise"]
    assert not any("thresholds differ." in line for line in audit.headlines)


def test_steady_raters_far_apart_are_called_thresholds_alone():
    faults = (Shift(rater=0, by=0.25), Shift(rater=1, by=-0.25))
    log = simulate(Scenario(raters=3, item_variance=0.995, faults=faults), seed=1).frame()
    assert causes(log) == ["thresholds"]


def test_a_rater_who_overuses_one_unordered_label_is_named():
    scenario = Scenario(scale=classes(4), item_variance=0.9, faults=(Shift(rater=2, by=0.3),))
    audit = monitor.audit(simulate(scenario, seed=1).frame())
    lenient = audit.severities.sort_values("severity").iloc[0]
    assert (lenient.rater, lenient.answer) == ("rater_2", "class_0")
    assert audit.labels.probability.between(0.25, 1).all()


def test_the_order_of_the_log_does_not_matter(voicenet, voicenet_audit):
    backwards = voicenet.assign(created_at=voicenet.created_at.to_numpy()[::-1])
    assert monitor.audit(backwards).headlines == voicenet_audit.headlines


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        (["+", "-"] * 20, "It takes two raters."),
        (["+++"] * 40, "Every answer is the same."),
        (["+ ", " -", "- ", " +"] * 10, "No item has two ratings."),
        (["+++", "---"] * 20, "Agreement is high."),
        (["++-", "+-+", "-++"] * 12, "Each rater agrees with it on 67% of their items."),
        (["+-", "-+"] * 20, "settles 40 ties"),
        (["+-"] * 40, "Raters' thresholds differ."),
        (["abc", "aab", "ccc", "bbb"] * 10, "Alpha on the labels as given"),
        (["123", "555", "445", "112"] * 10, "both ends of the scale"),
        (["++-", "--+"], "Too few items are shared"),
        (["+"], "Agreement cannot be measured."),
    ],
)
def test_degenerate_logs_say_what_they_can(log_of, items, expected):
    audit = monitor.audit(log_of(items))
    assert expected in " ".join(audit.headlines)
    assert not re.search(r"\bnan\b", json.dumps(audit.to_dict()) + audit._repr_html_(), re.I)
    assert len(audit.labels) == len(items)


def test_the_statement_names_no_rater_and_keeps_a_logs_text_as_text(log_of):
    log = log_of(["+-", "-+", "++", "--"] * 10, category=["<b>[x](y)", "plain"] * 20)
    statement = monitor.audit(log).statement
    assert r"\<b\>\[x\](y)" in statement
    assert "r0" not in statement


def test_a_reports_headlines_survive_a_task_type_that_nobody_has_rated_yet():
    ratings = simulate(Scenario(items=300), seed=1).ratings
    settings = load_settings(audit={"intended_present": ["later"]})
    found = headlines(ratings, settings, fit_rater_model(ratings))
    assert "The task type alone predicts the majority label." in [each.claim for each in found]
    assert "'later'" in found[-1].evidence


def test_a_thousand_raters_get_a_severity_each():
    log = simulate(Scenario(raters=1000, items=3000, raters_per_item=3), seed=1).frame()
    audit = monitor.audit(log)
    assert np.isfinite(audit.raters.severity).sum() == log.rater.nunique() > 990
