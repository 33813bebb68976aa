import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from sklearn.metrics import balanced_accuracy_score

import monitor
from benchmarks.panels import voicenet_like
from monitor.errors import MonitorError

KEY = ["file_name", "queried_emotion"]


@pytest.fixture(scope="module")
def log():
    log = voicenet_like(items=800)
    return log.assign(queried_emotion=log.queried_emotion.str[:-1])


@pytest.fixture(scope="module")
def prompts(log):
    present = log.assign(present=log.rating != "not_present")
    found = present.groupby([*KEY, "task_type"], as_index=False).present.mean()
    noise = np.random.default_rng(0).normal(0, 0.3, len(found))
    return found.assign(score=(found.present + noise).round(3))


@pytest.fixture(scope="module")
def scores(prompts):
    return prompts[[*KEY, "score"]]


def models(log, scores, **settings):
    return monitor.audit(log, scores=scores, **settings).to_dict()["models"]


@pytest.fixture(scope="module")
def clean(log, scores):
    return models(log, scores)


def test_predictions_are_scored_as_scikit_learn_does(log, prompts):
    guess = prompts.score > 0.5
    words = prompts[KEY].assign(prediction=np.where(guess, "Yes", "No"))
    [found] = models(log, words, groups={"far": ["ultimate", "penultimate"]})
    majority, far = prompts.present > 0.5, prompts.task_type.str.endswith("ultimate")
    answers = log.query("username == 'user_0'").sort_values(KEY).rating != "not_present"
    by_rater = {each["name"]: each["balanced_accuracy"] for each in found["by_rater"]}
    for figure, truth, guessed in [
        (found["overall"]["balanced_accuracy"], majority, guess),
        (found["overall"]["baseline"], majority, prompts.task_type == "affirmative"),
        (found["by_group"][0]["balanced_accuracy"], majority[far], guess[far]),
        (by_rater["user_0"], answers, guess),
    ]:
        assert figure == pytest.approx(balanced_accuracy_score(truth, guessed), abs=1e-6)
    assert found["rater_spread"] == [min(by_rater.values()), max(by_rater.values())]


def test_a_category_named_group_is_not_taken_for_a_group_of_task_types(log, scores, clean):
    renamed = log.assign(group=log.queried_emotion)
    [found] = models(renamed, scores, category="group", groups={"far": ["ultimate"]})
    assert found["overall"] == clean[0]["overall"]
    assert [each["name"] for each in found["by_group"]] == ["far"]


def test_category_thresholds_undo_an_offset_for_each_category(log, scores, clean):
    offset = scores.assign(score=scores.score + scores.queried_emotion.str[-1].astype(int))
    found, before = models(log, offset)[0]["overall"], clean[0]["overall"]
    assert found["with_category_thresholds"] == before["with_category_thresholds"]
    assert found["balanced_accuracy"] < before["balanced_accuracy"] - 0.1


def test_random_scores_gain_nothing_from_forty_thresholds(voicenet):
    scores = voicenet[KEY].drop_duplicates().head(1500)
    scores["score"] = np.random.default_rng(0).random(1500)
    audit = monitor.audit(voicenet, scores=scores)
    [found] = audit.to_dict()["models"]
    assert found["overall"]["with_category_thresholds"] == pytest.approx(0.5, abs=0.035)
    assert found["unscored_items"] == 7988 - 1500
    assert "does not beat the sampling baseline" in audit.headlines[-1]
    tuned = audit.models.query("by == 'queried_emotion'").merge(audit.categories, on="name")
    for name in ("alpha", "unanimity"):
        expected = spearmanr(tuned.with_category_thresholds, tuned[name]).statistic
        assert found[f"spearman_with_{name}"] == pytest.approx(expected, abs=0.005)


SAVED = {
    "with the index": lambda table, path: table.to_csv(path),
    "backwards": lambda table, path: table[::-1].to_csv(path, index=False),
    "twice": lambda table, path: pd.concat([table, table]).to_csv(path, index=False),
    "decimal commas": lambda table, path: table.to_csv(path, sep=";", decimal=",", index=False),
    "utf-16": lambda table, path: table.to_csv(path, sep="\t", encoding="utf-16", index=False),
    "json lines": lambda table, path: table.to_json(path, orient="records", lines=True),
    "percent": lambda table, path: table.assign(score=table.score.map("{:.1%}".format)).to_csv(
        path
    ),
    "retyped": lambda table, path: (
        table.assign(queried_emotion=table.queried_emotion.str.upper() + " ")
        .rename(columns={"file_name": "File name"})
        .to_csv(path)
    ),
    "a column for each category": lambda table, path: table.pivot(
        index="file_name", columns="queried_emotion", values="score"
    ).to_csv(path),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_as_people_save_it_reads_as_the_clean_one(log, scores, clean, tmp_path, way):
    SAVED[way](scores, tmp_path / "scores.txt")
    assert models(log, tmp_path / "scores.txt") == clean


def test_several_models_come_as_columns_or_as_rows(log, scores):
    wide = scores.rename(columns={"score": "a"}).assign(b=-scores.score)
    found = models(log, wide.reset_index())
    assert [each["model"] for each in found] == ["a", "b"]
    assert models(log, wide.melt(KEY, var_name="model", value_name="score")) == found


def test_rows_that_match_nothing_are_counted(log, scores):
    more = pd.concat([scores, scores.head(7).assign(file_name="other.mp3")])
    assert "7 scores matched no rated item" in monitor.audit(log, scores=more).headlines[-1]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table: table[["score"]], "need the item's columns"),
        (lambda table: table[KEY], "need a column of numbers"),
        (lambda table: table.assign(file_name="clips/" + table.file_name), "as in the log"),
        (lambda table: table.drop(columns="file_name"), "two different scores"),
        (lambda table: table.assign(score=["high", *table.score[1:]]), "'high' in score"),
    ],
)
def test_scores_that_cannot_be_used_say_why(log, scores, spoil, message):
    with pytest.raises(MonitorError, match=message):
        models(log, spoil(scores))


def test_scores_need_a_present_label(log_of):
    with pytest.raises(MonitorError, match="--present"):
        models(log_of(["abc"] * 3), pd.DataFrame({"item": ["i000"], "score": [1]}))
