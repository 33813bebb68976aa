import pytest
from sklearn.metrics import balanced_accuracy_score, recall_score

import monitor
from monitor.errors import MonitorError

# Present twice and absent once on likely items; absent on the other. Then a tie and a lone rating.
ITEMS = ["++-", "+++", "--+", "---", "+- ", "+  "]
TYPES = ["likely", "likely", "likely", "odd", "odd", "odd"]
FIGURES = ("balanced_accuracy", "tpr", "tnr", "accuracy", "n", "ties_left_out")


def baseline(log, **settings):
    return monitor.audit(log, **settings).to_dict()["baseline"]


def test_the_learnt_baseline_matches_scikit_learn(voicenet, voicenet_audit):
    present = voicenet.assign(present=voicenet.rating != "not_present")
    majority = present.groupby(["file_name", "task_type"]).present.mean() > 0.5
    guess = majority.index.get_level_values("task_type") == "affirmative"
    found = voicenet_audit.to_dict()["baseline"]
    expected = [balanced_accuracy_score(majority, guess), recall_score(majority, guess), 7988]
    assert [found["balanced_accuracy"], found["tpr"], found["n"]] == pytest.approx(expected, 1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"intended_present": "Likely"},
        {"intended_present": "sure", "groups": {"sure": ["likely"]}},
        {"intended": "meant"},
        {"intended": "flag"},
        {"intended": "task_type", "intended_present": ["likely"]},
    ],
)
def test_a_declared_label_is_scored_without_ties_or_lone_ratings(log_of, settings):
    meant, flag = ["present"] * 3 + ["absent"] * 3, ["TRUE"] * 3 + ["FALSE"] * 3
    found = baseline(log_of(ITEMS, task_type=TYPES, meant=meant, flag=flag), **settings)
    assert [found[name] for name in FIGURES] == [0.75, 1, 0.5, 0.75, 4, 1]
    assert found["mapping"] == "declared"


def test_without_task_types_the_baseline_is_chance(log_of):
    assert baseline(log_of(["++", "++", "--"] * 20))["balanced_accuracy"] == 0.5


def test_any_named_column_is_tested_and_an_id_does_not_leak(log_of):
    log = log_of(["++", "--"] * 50, source=["a", "b"] * 50, serial=list(range(100)))
    audit = monitor.audit(log, by=["source", "serial"])
    found = audit.leaks.set_index("column").balanced_accuracy
    assert found["source"] == 1
    assert found["serial"] == 0.5
    assert sum("alone predicts" in line for line in audit.headlines) == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"intended_present": "likly"}, "Did you mean 'likely'"),
        ({"intended": "task_type"}, "--intended-present"),
        ({"by": "task_typo"}, "no column 'task_typo'"),
    ],
)
def test_a_wrong_declaration_names_the_remedy(log_of, settings, message):
    with pytest.raises(MonitorError, match=message):
        baseline(log_of(ITEMS, task_type=TYPES), **settings)
