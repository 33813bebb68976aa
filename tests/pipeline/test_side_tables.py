import pandas as pd
import pytest

import monitor

LOG = pd.DataFrame(
    [
        (rater, clip, emotion, label)
        for rater, label in [("r1", "present"), ("r2", "absent")]
        for clip in ("anchor_1", "=anchor_2", "007")
        for emotion in ("joy", "fear")
    ],
    columns=["rater", "clip", "emotion", "label"],
)


def check(log=LOG, **keywords):
    return monitor.check(log, item=["clip", "emotion"], **keywords)


@pytest.mark.parametrize(
    ("text", "anchors"),
    [
        ("clip,emotion\nanchor_1,joy\n007,fear\n7,joy\n", 2),
        ("Emotion;Note;CLIP\njoy;x;anchor_1\n", 1),
        ("clip\n007\n", 2),
        ("anchor_1\n007\n", 4),
        ("clip,emotion\n'=anchor_2,joy\n", 1),
    ],
)
def test_anchors_from_a_file(tmp_path, text, anchors):
    (tmp_path / "anchors.csv").write_text(text)
    assert check(anchors=tmp_path / "anchors.csv").anchor_pairs["n"].tolist() == [anchors]


def test_anchors_from_a_pattern_or_a_column():
    assert check(anchor_pattern="*Anchor_*").anchor_pairs["n"].tolist() == [4]
    flagged = LOG.assign(shared=LOG["clip"] == "007")
    assert check(flagged, anchor_column="shared").anchor_pairs["n"].tolist() == [2]


def test_an_anchor_file_for_another_log_is_refused(tmp_path):
    (tmp_path / "anchors.csv").write_text("text,topic\nhello,greeting\n")
    with pytest.raises(monitor.MonitorError, match="none of the item's columns: clip, emotion"):
        check(anchors=tmp_path / "anchors.csv")


def test_anchors_that_nobody_rated_are_pointed_out():
    assert "None of the declared anchors" in check(anchor_pattern="x*").campaign.inferred[-1]


def test_a_raters_file_is_matched_by_name_in_any_column_and_case(tmp_path):
    (tmp_path / "raters.csv").write_text("setup,who\nheadphones,R2\nSpeakers,r1\nspeakers,r9\n")
    [ratings] = check(raters_file=tmp_path / "raters.csv").campaign.questions
    setup = ratings.codebook.traits["setup"]
    by_rater = dict(zip(ratings.codebook.raters, setup.codes, strict=True))
    assert {name: setup.names[code].lower() for name, code in by_rater.items()} == {
        "r1": "speakers",
        "r2": "headphones",
    }


def test_a_gold_rater_gives_gold_and_is_no_rater():
    [ratings] = check(gold_rater="R1").campaign.questions
    assert ratings.codebook.raters == ("r2",)
    assert {ratings.codebook.scale.labels[code] for code in ratings.gold} == {"present"}
