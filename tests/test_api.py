import pandas as pd
import pytest

import monitor
from monitor.simulate import Scenario, Shift, simulate


@pytest.fixture(scope="module")
def log():
    return simulate(Scenario(items=400, faults=(Shift(rater=2, by=0.35),)), seed=1).frame()


def small_log(**columns):
    base = {"rater": ["a", "a", "b", "b"], "item": ["1", "2", "1", "2"]}
    return pd.DataFrame({**base, "label": ["present", "absent", "present", "present"], **columns})


def without_inferences(document):
    return {key: value for key, value in document.items() if key != "inferred"}


def test_a_frame_a_file_and_the_command_line_agree(log, cli, tmp_path):
    log.to_csv(tmp_path / "log.csv", index=False)
    printed = cli("check", "log.csv", "--json").json
    assert printed["alerts"]
    assert monitor.check(tmp_path / "log.csv").to_dict() == printed
    assert without_inferences(monitor.check(log).to_dict()) == without_inferences(printed)


def test_replay_dates_alerts_at_the_first_look_after_them(log):
    exact = monitor.check(log).alerts
    replayed = monitor.replay(log, every=100).alerts
    assert replayed["at_rating"].tolist() == (-(-exact["at_rating"] // 100) * 100).tolist()
    assert (replayed["at_rating"] + replayed["ratings_after"] == len(log)).all()


def test_tables_are_frames():
    result = monitor.check(small_log())
    assert result.rates.set_index("rater")["rate"].to_dict() == {"a": 0.5, "b": 1.0}
    assert result.pairs[["a", "b", "n"]].to_numpy().tolist() == [["a", "b", 2]]
    assert result.agreement["scope"][0] == "all"
    assert set(result.verdicts["verdict"]) == {"not enough evidence"}
    assert result.alerts.empty and "kind" in result.alerts


def test_mapping_flags_are_keywords():
    frame = small_log(label=["cat", "dog", "cat", "cat"]).rename(columns={"rater": "x"})
    assert monitor.check(frame, rater="x", present="dog").rates["rate"].tolist() == [0.5, 0.0]


def test_a_notebook_shows_names_as_text():
    shown = monitor.check(small_log(rater=["<b>a", "<b>a", "b", "b"]))._repr_html_()
    assert "&lt;b&gt;a" in shown
    assert "<b>a" not in shown


def test_a_log_with_no_rows_is_an_empty_result():
    document = monitor.check(small_log()[:0]).to_dict()
    assert (document["ratings"], document["agreement"]["alpha"]) == (0, None)


@pytest.mark.parametrize(
    ("keywords", "advice"),
    [
        ({"raterr": "x"}, "Did you mean 'rater'"),
        ({"present": "presnt"}, "Did you mean 'present'"),
        ({"gold_rater": "c"}, "No rater is called 'c'"),
    ],
)
def test_a_slip_is_named(keywords, advice):
    with pytest.raises(monitor.MonitorError, match=advice):
        monitor.check(small_log(), **keywords)


def test_a_column_of_free_text_is_refused_as_the_label():
    frame = pd.DataFrame({"rater": "a", "item": range(1500), "label": range(1500)})
    with pytest.raises(monitor.MonitorError, match="--label"):
        monitor.check(frame.assign(label=frame["label"].map("comment {}".format)))


@pytest.mark.parametrize(("entry", "advice"), [(small_log(), "pd.concat"), ({}, "not a dict")])
def test_a_list_of_anything_but_paths_is_refused(entry, advice):
    with pytest.raises(monitor.MonitorError, match=advice):
        monitor.check([entry, entry])


def graded(*, ordered=True):
    levels = ["awful", "meh", "okay", "nice", "N/A"]
    return pd.Categorical(["meh", "nice", "awful", "N/A"], levels, ordered=ordered)


@pytest.mark.parametrize(
    ("columns", "keywords", "said"),
    [
        ({"label": graded()}, {}, "Scale: awful < meh < okay < nice."),
        ({"label": graded()}, {"scale": ["nice", "meh", "awful"]}, "Scale: nice < meh < awful."),
        ({"label": graded(ordered=False)}, {}, "Labels: awful, meh"),
        ({"difficulty": graded()}, {}, "Present: present."),
        ({"tone": graded(), "fit": ["meh", "x", "y", "z"]}, {"label": "tone,fit"}, "meh, x, y"),
    ],
)
def test_ordered_categories_of_the_labels_are_the_default_scale(columns, keywords, said):
    assert said in " ".join(monitor.check(small_log(**columns), **keywords).to_dict()["inferred"])
