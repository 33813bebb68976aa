"""Which column is what: inferred from ordinary names, or else asked for by its flag."""

import json
import random

import pandas as pd
import pytest

from tests.sources.logs import as_csv, as_workbook

VOICENET = """\
annotation_id,username,source_emotion,queried_emotion,task_type,file_name,rating,\
reaction_time_ms,sample_time_ms,created_at
1,user_0,Joy,Fear,ultimate,a.mp3,not_present,2500,12000,2026-04-01 10:00:00
"""


def test_voicenet_needs_no_flags(look):
    staged = look(VOICENET)
    assert staged.keys == [("a.mp3", "Fear", "ultimate")]
    columns = staged["rater", "task_type", "label", "duration", "clip_length"]
    assert columns == [("user_0", "ultimate", "not_present", 2.5, 12)]
    assert "item = file_name + queried_emotion + task_type" in staged.inferred


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("who,item,label\na,1,x\n", "--rater"),
        ("rater,thing,label\na,1,x\n", "--item"),
        ("rater,id,label\na,1,x\nb,2,x\n", "--item"),
        ("rater,item,opinion\na,1,x\n", "--label"),
        ("annotator,reviewer,item,label\na,r,1,x\nb,r,1,x\n", "--rater"),
        ("rater,item,rating,score\na,1,x,3\n", "--label"),
        ("rater,item,label,label\na,1,x,y\n", "two columns called"),
    ],
)
def test_a_guess_that_could_change_the_result_is_not_made(look, text, flag):
    failure = look(text).failure
    assert flag in failure
    assert "log.csv" in failure


def test_a_clip_rated_for_several_emotions_is_not_taken_for_repeats(look):
    rows = [("ann", f"{n}.wav", emotion, "yes") for n in range(5) for emotion in ("joy", "fear")]
    text = as_csv(rows, ("rater", "clip", "emotion", "label"))
    assert "--item clip,emotion" in look(text).failure
    assert len(set(look(text, item="clip,emotion").keys)) == 10


PETS = ("cat", "dog", "bird")


def crowd_answers(chance, things):
    """Three of 60 raters on each thing, mostly right."""
    for thing in things:
        truth = chance.choice(PETS)
        for rater in chance.sample(range(60), 3):
            yield f"w{rater}", thing, truth if chance.random() < 0.85 else chance.choice(PETS)


def test_a_missing_part_of_the_item_is_noticed_in_a_crowd(look):
    sides = [(image, side) for image in range(200) for side in ("left", "right")]
    rows = [(who, *thing, label) for who, thing, label in crowd_answers(random.Random(1), sides)]
    text = as_csv(rows, ("worker", "image", "side", "label"))
    assert "--item image,side" in look(text).failure


BESIDE_THE_POINT = {
    "session": lambda chance, rater, label, is_again: f"{rater}-{is_again}",
    "batch": lambda chance, rater, label, is_again: 1 + is_again,
    "day": lambda chance, rater, label, is_again: chance.randrange(2) + 2 * is_again,
    "device": lambda chance, rater, label, is_again: chance.randrange(8),
    "shown_as": lambda chance, rater, label, is_again: label.title(),
}


@pytest.mark.parametrize("column", BESIDE_THE_POINT)
@pytest.mark.parametrize("corrects", [False, True])
def test_a_crowd_that_sometimes_answers_again_is_not_stopped(look, column, corrects):
    chance, rows = random.Random(1), []
    for rater, image, label in crowd_answers(chance, range(300)):
        later = PETS[PETS.index(label) - corrects]
        for is_again, said in enumerate([label, later] if chance.random() < 0.05 else [label]):
            rows.append(
                (rater, image, BESIDE_THE_POINT[column](chance, rater, said, is_again), said)
            )
    assert len(look(as_csv(rows, ("worker", "image", column, "label"))).ratings) == len(rows)


def test_a_misspelt_flag_gets_a_suggestion(look):
    assert "Did you mean 'username'?" in look(VOICENET, rater="usrname").failure


@pytest.mark.parametrize(("part", "raters"), [("@file", ["a.b", "c"]), ("@folder", ["x", "y"])])
def test_the_rater_may_come_from_the_path(look, either_reader, tmp_path, part, raters):
    for name in ("x/a.b.csv", "y/c.csv"):
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text("id,label\n1,yes\n")
    assert look(tmp_path, rater=part)["rater"] == raters


def test_the_rater_may_come_from_the_sheets_name(look):
    rows = [["item", "label"], [1, "yes"]]
    book = as_workbook(ann=rows, bob=rows)
    assert look(book, "book.xlsx", rater="@sheet")["rater"] == ["ann", "bob"]


def test_a_wide_sheet_has_a_column_for_each_rater(look, either_reader):
    text = "case,r_gold,r_1,r_2\n1,a,a,b\n2,b,,b\n3,b\n"
    staged = look(text, wide="r_*", gold="r_gold")
    columns = staged["rater", "item", "label", "gold"]
    assert columns == [("r_1", "1", "a", "a"), ("r_2", "1", "b", "a"), ("r_2", "2", "b", "b")]
    assert staged.rejected == [(4, "fewer fields than the header")]


@pytest.mark.parametrize("item", ["item", "Case ID", "id", "text"])
def test_a_glob_for_the_raters_leaves_out_the_item(look, item):
    sheet = pd.DataFrame({item: ["x"], "ann": ["yes"], "bob": ["no"]})
    for source in (sheet.to_csv(index=False), sheet, sheet.set_index(item)):
        assert look(source, wide="*")["rater", "item"] == [("ann", "x"), ("bob", "x")]


def test_a_glob_does_not_take_the_sheets_name_for_a_rater_or_an_item(look):
    book = as_workbook(Log=[["item", "ann", "bob"], [1, "yes", "no"]])
    assert look(book, "book.xlsx", wide="*")["rater"] == ["ann", "bob"]
    book = as_workbook(Log=[["thing", "ann", "bob"], [1, "yes", "no"]])
    assert "--item" in look(book, "book.xlsx", wide="*").failure


def test_a_rater_who_is_named_outright_may_have_an_items_name(look):
    assert look("item,audio,video\n1,a,b\n", wide="audio,video")["rater"] == ["audio", "video"]


def test_several_label_columns_are_several_questions(look):
    text = "rater,item,joy,fear,joy_gold\nann,1,yes,no,no\n"
    staged = look(text, label="joy,fear", gold="*_gold")
    assert staged["question", "label", "gold"] == [("joy", "yes", "no"), ("fear", "no", None)]


def test_a_question_column_is_told_from_an_items_own_question(look):
    asked = "rater,item,question,label\nann,1,tone,3\nann,1,pace,4\n"
    quiz = "rater,item,question,label\nann,1,Is it red?,y\nann,2,Who is it?,n\n"
    assert look(asked)["question"] == ["tone", "pace"]
    assert look(quiz)["question"] == [None, None]


@pytest.mark.parametrize("unmarked", ["false", "", "NA", "#N/A", "-"])
def test_a_column_that_only_marks_gold_rows_is_no_gold(look, unmarked):
    text = f"rater,item,label,gold\nann,1,cat,true\nann,2,dog,{unmarked}\n"
    assert look(text)["gold"] == [None, None]


def test_columns_for_the_audit_and_for_links_are_kept(look):
    text = "rater,item,label,category,url,other\nann,1,yes,joy,a.mp3,x\n"
    [kept] = look(text, media_url="https://example.org/{url}")["attributes"]
    assert json.loads(kept) == {"category": "joy", "url": "a.mp3"}


def test_mturk_without_hit_ids_is_keyed_by_its_inputs_and_drops_comments(look):
    text = "WorkerId,Input.a,Input.b,Answer.mood,Answer.comment\nW1,x,y,sad,nice task\n"
    staged = look(text)
    assert (staged.keys, staged["label"]) == ([("x", "y")], ["sad"])
    assert "Answer.comment" in staged.inferred


def test_toloka_shares_a_pages_time_among_its_tasks(look, either_reader):
    header = ["INPUT:text", "OUTPUT:tone", "GOLDEN:tone"]
    header += [f"ASSIGNMENT:{n}" for n in ("assignment_id", "worker_id", "started", "submitted")]
    page = ("p1", "w1", "2026-04-01T10:00:00", "2026-04-01T10:00:30")
    staged = look(as_csv([("x", "a", "a", *page), ("y", "b", "", *page)], header, delimiter="\t"))
    assert staged["item", "gold", "duration"] == [("x", "a", 15), ("y", None, 15)]


def test_crowdflowers_answer_is_the_column_on_which_raters_differ(look):
    text = "_unit_id,_worker_id,text,tone,tone_gold\n1,7,hello,kind,kind\n1,8,hello,rude,kind\n"
    assert look(text)["label", "gold"] == [("kind", "kind"), ("rude", "kind")]


def test_doccanos_csv_is_named_after_its_rater(look):
    staged = look("id,text,label,Comments\n1,hello,kind,\n", "ann.csv")
    assert staged["rater", "item", "label"] == [("ann", "1", "kind")]


def test_a_column_called_item_is_trusted_but_doubts_are_printed(look):
    rows = [("ann", n, emotion, "yes") for n in range(5) for emotion in ("joy", "fear")]
    staged = look(as_csv(rows, ("rater", "item", "emotion", "label")))
    assert len(set(staged.keys)) == 5
    assert "--item item,emotion" in staged.inferred


@pytest.mark.parametrize("cell", ["week 1", "12.5", "4100", "00:12"])
def test_a_column_called_time_that_holds_no_dates_is_not_the_time(look, cell):
    assert look(f"rater,item,label,time\nann,1,yes,{cell}\n")["time"] == [None]


def test_an_inference_can_be_switched_off(look):
    text = "rater,item,label,created_at,duration,gold\nann,1,a,2026-04-01,3,a\n"
    staged = look(text, time="@none", duration="@none", gold="@none")
    assert staged["time", "duration", "gold"] == [(None, None, None)]
