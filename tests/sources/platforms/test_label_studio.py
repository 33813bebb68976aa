import pytest

from tests.sources.platforms.samples import (
    WRITERS,
    Said,
    annotation,
    choices,
    stamp,
    task,
    write,
)

every_form = pytest.mark.parametrize(
    "form", ["Label Studio", "Label Studio JSON-MIN", "Label Studio CSV"]
)
YES, NO = choices("q", "yes"), choices("q", "no")
BOX = {"from_name": "q", "value": {"x": 1, "y": 2, "rectanglelabels": ["car"]}}


@pytest.fixture
def tasks(read, tmp_path):
    return lambda *tasks, **settings: read(write(tmp_path / "export.json", tasks), **settings)


def saved(form, path, answers, *, renumber=0):
    """An export whose task ids start after `renumber`."""
    [(name, records)] = WRITERS[form](answers).items()
    for record in records:
        record["id"] += renumber
    return write(path.with_suffix("." + name.partition(".")[2]), records)


def own_answers(label, rater=1):
    return [Said(rater, item, [label]) for item in range(1, 6)]


def test_drafts_and_predictions_are_not_ratings(tasks):
    unsent = [annotation(2, 2, NO)]
    stored = tasks(task(1, annotation(1, 1, YES)) | {"drafts": unsent, "predictions": unsent})
    assert stored.answers == [("1", "1", "yes")]


def test_a_project_that_nobody_has_started_is_no_failure(tasks):
    stored = tasks(task(1), item="data.text")
    assert (stored.failures, stored.ledger.ratings, stored.ledger.rejected) == ("", 0, 0)


def test_a_skip_is_no_rating_even_with_a_label_ticked(tasks):
    stored = tasks(task(1, annotation(1, 1, YES), annotation(2, 2, NO, was_cancelled=True)))
    assert (stored.ledger.ratings, stored.ledger.skipped) == (1, 1)


def test_a_leads_edit_is_rejected_by_name(tasks):
    edited = annotation(2, 2, YES, updated_by=9, updated_at=stamp(99))
    stored = tasks(task(1, annotation(1, 1, YES), edited))
    assert (stored.raters, stored.ledger.rejected) == ({"1"}, 1)
    assert "edited by 9" in str(stored.campaign.rejections)


def test_an_edit_by_another_rater_is_that_raters_answer(tasks):
    edited = annotation(2, 2, NO, updated_by=1, updated_at=stamp(99))
    stored = tasks(task(1, annotation(1, 1, YES)), task(2, edited))
    assert stored.answers == [("1", "1", "yes"), ("1", "2", "no")]


def test_a_script_that_posts_for_a_rater_has_edited_nothing(tasks):
    assert tasks(task(1, annotation(1, 2, YES, updated_by=9))).raters == {"2"}


def test_stars_are_gold_only_on_request(tasks):
    starred = task(1, annotation(1, 1, YES, ground_truth=True), annotation(2, 2, NO))
    inferred = " ".join(tasks(starred).campaign.inferred)
    assert "--gold @starred" in inferred
    assert "gold =" not in inferred
    assert tasks(starred, gold="@starred").golds == ["yes"]


def test_gold_can_be_a_field_of_one_question(tasks):
    rated = task(1, annotation(1, 1, YES, choices("other", "a")), text="a", truth="no")
    assert "Pick it with --question" in tasks(rated, gold="data.truth").failures
    assert tasks(rated, gold="data.truth", question="q").golds == ["no"]


def test_every_question_is_monitored_unless_one_is_picked(tasks):
    nested = {"from_name": "topic", "value": {"taxonomy": [["arts", "film"]]}}
    stars = {"from_name": "stars", "value": {"rating": 4}}
    comment = {"from_name": "why", "value": {"text": ["because"]}}
    rated = task(1, annotation(1, 1, YES, nested, stars, comment, BOX))
    assert set(tasks(rated).labels) == {("q", "yes"), ("topic", "arts > film"), ("stars", "4")}
    assert set(tasks(rated, question="Stars").labels) == {("stars", "4")}
    assert len(tasks(rated, label="q,stars").labels) == 2


def test_a_control_repeated_for_each_image_is_a_question_for_each(tasks):
    rated = task(1, annotation(1, 1, YES | {"item_index": 0}, NO | {"item_index": 1}))
    assert set(tasks(rated).labels) == {("q 0", "yes"), ("q 1", "no")}


def test_boxes_are_refused(tasks):
    assert "spans or boxes" in tasks(task(1, annotation(1, 1, BOX))).failures


def test_the_rater_and_the_task_type_can_stand_in_the_tasks_data(tasks):
    rated = task(1, annotation(1, 1, YES), clip="a.wav", who="ann", task_type="hard")
    stored = tasks(rated, rater="data.who", item="data.clip")
    assert stored.answers == [("ann", "a.wav", "yes")]
    assert "task type = task_type" in stored.campaign.inferred[0]


@every_form
def test_separate_installs_that_each_call_their_rater_1(form, read, tmp_path):
    saved(form, tmp_path / "ann", own_answers("yes"))
    saved(form, tmp_path / "bo", own_answers("no")[::-1], renumber=2)
    stored = read(tmp_path)
    assert stored.answers[::5] == [("ann", "text 1", "yes"), ("bo", "text 1", "no")]
    assert (stored.ledger.ratings, stored.ledger.items) == (10, 5)


@every_form
def test_a_second_install_renames_the_rater_already_stored(form, read, tmp_path):
    saved(form, tmp_path / "ann" / "export", own_answers("yes"))
    stored = read(tmp_path, question="q")
    saved(form, tmp_path / "bo" / "export", own_answers("no"), renumber=10)
    assert (stored.run().raters, stored.ledger.ratings, stored.ledger.items) == (
        {"ann", "bo"},
        10,
        5,
    )


@every_form
def test_two_exports_of_one_project_hold_the_same_raters(form, read, tmp_path):
    answers = [*own_answers("yes"), *own_answers("no", rater=2)]
    saved(form, tmp_path / "monday", answers[:7])
    saved(form, tmp_path / "tuesday", answers)
    stored = read(tmp_path)
    assert (stored.raters, stored.ledger.ratings, stored.ledger.superseded) == ({"1", "2"}, 10, 0)


def test_an_older_export_does_not_undo_a_raters_correction(read, tmp_path):
    write(tmp_path / "old.json", [task(1, annotation(1, 1, YES))])
    write(tmp_path / "new.json", [task(1, annotation(1, 1, NO, updated_at=stamp(99)))])
    assert read(tmp_path).answers == [("1", "1", "no")]


def test_an_upload_is_the_same_item_in_every_project(read, tmp_path):
    for number, prefix in [(1, "0a1b2c3d"), (2, "ffff0000")]:
        audio = f"/data/upload/{number}/{prefix}-a.wav"
        rated = task(number, annotation(number, number, YES), project=number, audio=audio)
        write(tmp_path / f"{number}.json", [rated])
    assert read(tmp_path).answers == [("1", "a.wav", "yes"), ("2", "a.wav", "yes")]


def test_a_copy_of_every_task_for_each_rater_is_one_item(tasks):
    copies = [task(n, annotation(n, n % 2, YES), text=f"text {n // 2}") for n in range(10)]
    assert tasks(*copies).ledger.items == 5


def rows(rater, label, *, start=0):
    """Each clip is asked about under two moods."""
    return [
        {"id": start + n, "annotator": rater, "annotation_id": n, "lead_time": 2}
        | {"clip": f"{n // 2}.wav", "mood": ["sad", "calm"][n % 2], "q": label(n)}
        for n in range(1, 13)
    ]


def test_a_csvs_inputs_are_told_from_its_answers(read, tmp_path):
    write(tmp_path / "ann.csv", rows(1, lambda n: n % 3))
    write(tmp_path / "bo.csv", rows(1, lambda n: n % 4 % 3, start=50))
    stored = read(tmp_path)
    assert {question for question, _ in stored.labels} == {"q"}
    assert (stored.ledger.ratings, stored.ledger.items) == (24, 12)


def test_an_input_that_was_retyped_in_one_row_is_no_question(read, tmp_path):
    answers = [Said(rater, item, [f"label {rater}"]) for item in range(12) for rater in (1, 2, 3)]
    [records] = WRITERS["Label Studio CSV"](answers).values()
    records[0]["text"] += "!"
    assert read(write(tmp_path / "export.csv", records)).ledger.ratings == 36


def test_a_csv_of_boxes_is_refused(read, tmp_path):
    path = write(tmp_path / "ann.csv", rows(1, lambda n: [BOX["value"]]))
    assert "spans or boxes" in read(path).failures


def test_a_csv_with_no_second_opinion_asks_which_column_is_the_answer(read, tmp_path):
    path = write(tmp_path / "ann.csv", rows(1, lambda n: n % 3))
    assert "--question.\nCandidates: mood, q and clip" in read(path).failures
    assert read(path, label="q").ledger.ratings == 12


@pytest.mark.parametrize(
    "totals",
    [
        {"annotation_id": "Total", "lead_time": 45},
        {"text": "Total", "id": 30, "annotator": 15, "annotation_id": 55, "lead_time": 45},
    ],
)
def test_a_spreadsheets_row_of_totals_is_set_aside(read, tmp_path, totals):
    answers = [*own_answers("yes"), *own_answers("no", rater=2)]
    [records] = WRITERS["Label Studio CSV"](answers).values()
    clean = read(write(tmp_path / "clean.csv", records))
    stored = read(write(tmp_path / "summed.csv", [*records, totals]))
    assert stored.answers == clean.answers
    assert (stored.ledger.skipped, stored.ledger.rejected) == (0, 1)
