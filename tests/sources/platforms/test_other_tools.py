"""Argilla's shapes are those of argilla 2.8, doccano's of 1.8.4 and Potato's of 1 and 2.12."""

import json

import duckdb
import pytest

from tests.sources.platforms.samples import Said, export, write


@pytest.fixture
def records(read, tmp_path):
    return lambda *records, **settings: read(write(tmp_path / "ann.jsonl", records), **settings)


def prodigy(item, answer, rater="ann", **fields):
    return {"_input_hash": item, "answer": answer, "_annotator_id": rater, **fields}


def test_prodigys_binary_tasks_are_a_question_for_each_label(records):
    stored = records(
        prodigy(1, "accept", label="SAD", _task_hash=1, spans=[]),
        prodigy(1, "reject", "bo", label="SAD", _task_hash=2),
        prodigy(1, "reject", label="LOUD", _task_hash=3),
        prodigy(2, "ignore", label="LOUD", _task_hash=4),
    )
    assert set(stored.labels) == {("SAD", "accept"), ("SAD", "reject"), ("LOUD", "reject")}
    assert (stored.ledger.items, stored.ledger.skipped) == (1, 1)


def test_a_prodigy_choice_counts_only_when_accepted(records):
    stored = records(prodigy(1, "accept", accept=["a"]), prodigy(2, "reject", accept=["b"]))
    assert (stored.answers, stored.ledger.skipped) == ([("ann", "1", "a")], 1)


def test_no_tick_in_a_prodigy_multiple_choice_is_an_answer(records):
    several = {"config": {"choice_style": "multiple"}, "options": []}
    stored = records(prodigy(1, "accept", accept=["a"], **several), prodigy(2, "accept", **several))
    assert stored.labels == {("a", "present"): 1, ("a", "absent"): 1}


def test_a_prodigy_review_is_not_a_rating(records):
    review = prodigy(1, "accept", "lead", accept=["b"], _view_id="review")
    stored = records(prodigy(1, "accept", accept=["a"]), review)
    assert (stored.raters, stored.ledger.rejected) == ({"ann"}, 1)


def test_prodigy_sessions_without_a_name_belong_to_their_file(read, tmp_path):
    for rater in ("ann", "bo"):
        sessions = [prodigy(n, "accept", f"2026-03-0{n}_10-00-00", label="A") for n in (1, 2)]
        write(tmp_path / f"{rater}.jsonl", sessions)
    assert read(tmp_path).raters == {"ann", "bo"}


ARGILLA_FLAT = {
    "id": "r1",
    "text": "a text",
    "mood.responses": ["sad", "calm", "calm", "calm"],
    "mood.responses.users": ["ann", "bo", "cy", "di"],
    "mood.responses.status": ["submitted", "submitted", "draft", "discarded"],
    "mood.suggestion": "calm",
}


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_argillas_drafts_and_discards_are_not_ratings(read, tmp_path, form):
    path = write(tmp_path / "train.jsonl", [ARGILLA_FLAT])
    if form == "parquet":
        duckdb.read_json(str(path)).write_parquet(str(path := path.with_suffix(".parquet")))
    stored = read(path)
    assert stored.answers == [("ann", "r1", "sad"), ("bo", "r1", "calm")]
    assert stored.ledger.skipped == 1
    assert "drafts count" not in " ".join(stored.campaign.inferred)


def test_an_argilla_export_without_statuses_says_that_drafts_count(records):
    nested = {"id": 1, "fields": {}, "responses": {"q": [{"user_id": "ann", "value": "sad"}]}}
    assert "drafts count as ratings" in " ".join(records(nested).campaign.inferred)


def test_argillas_free_text_and_rankings_are_left_out(records):
    def record(number):
        values = {
            "stars": number % 2,
            "why": f"reason {number}",
            "order": [*"ab"][:: number % 2 or -1],
        }
        responses = {name: [{"value": value, "user_id": "ann"}] for name, value in values.items()}
        return {"id": number, "fields": {"text": number}, "responses": responses}

    stored = records(*map(record, range(6)))
    assert set(stored.labels) == {("stars", "0"), ("stars", "1")}
    assert "Left out order and why" in " ".join(stored.campaign.inferred)


def test_a_doccano_member_who_has_labelled_nothing_is_no_rater(read, tmp_path):
    for member, label in [("admin", []), ("ann", ["sad"])]:
        write(
            tmp_path / f"{member}.jsonl", [{"id": 1, "text": "a", "label": label, "Comments": []}]
        )
    stored = read(tmp_path)
    assert (stored.answers, stored.ledger.raters) == ([("ann", "1", "sad")], 1)


def test_a_log_that_names_its_raters_is_not_taken_for_doccanos(records):
    rows = [{"id": 1, "text": "a", "label": ["sad"], "rater": rater} for rater in ("bo", "cy")]
    assert records(*rows).raters == {"bo", "cy"}


def potato_state(user, answers):
    """`answers` holds (scheme, input, value) for each item."""
    stored = {
        item: [[{"schema": scheme, "name": name}, value] for scheme, name, value in inputs]
        for item, inputs in answers.items()
    }
    return {"user_id": user, "instance_id_to_label_to_value": stored}


def test_each_kind_of_potato_input_gives_its_label(read, tmp_path):
    def inputs(option, key, rating):
        return [
            ("radio", option, key),
            ("radio", "free_response", "a remark"),
            ("menu", "select-one", option),
            ("grid", "pace", rating),
            ("grid", "tone", "3"),
        ]

    state = potato_state("ann", {"a": inputs("sad", "1", "1"), "b": inputs("calm", "2", "5")})
    (tmp_path / "user_state.json").write_text(json.dumps(state, indent=2))
    stored = read(tmp_path)
    assert stored.raters == {"ann"}
    assert set(stored.labels) == {
        *((scheme, option) for scheme in ("radio", "menu") for option in ("sad", "calm")),
        *[("grid: pace", "1"), ("grid: pace", "5"), ("grid: tone", "3")],
    }


def test_potato_2_keeps_when_an_item_was_opened_and_how_long_it_took(records):
    behaviour = {"a": {"session_start": 1772445600.25, "total_time_ms": 2500}}
    state = potato_state("ann", {"a": [("q", "false", "false")]})
    stored = records(state | {"instance_id_to_behavioral_data": behaviour})
    assert stored.answers == [("ann", "a", "false")]
    assert stored.campaign.questions[0].duration.tolist() == [2.5]
    assert str(stored.campaign.questions[0].time[0]).startswith("2026-03-02T10:00:00")


def test_potatos_survey_pages_are_not_items(records):
    pages = [
        {"id": page, "label_annotations": {"q": {"Yes": "true"}}} for page in ("1", "end.html")
    ]
    assert records(*pages).ledger.ratings == 1


@pytest.mark.parametrize(
    "record",
    [
        prodigy(1, "accept", spans=[{"start": 0, "end": 1}], _view_id="ner_manual"),
        prodigy(1, "accept", tokens=[], _view_id="blocks"),
        {"id": 1, "fields": {}, "responses": {"q": [{"user_id": "a", "value": [{"start": 0}]}]}},
        {"id": 1, "text": "a", "label": [[0, 1, "PER"]], "Comments": []},
        {"id": 1, "filename": "a.jpg", "bbox": [{"x": 1}], "Comments": []},
        {"id": "1", "label_annotations": {}, "span_annotations": [{"start": 0}]},
        potato_state("ann", {"a": [("cars", "_data", '[{"type": "bbox"}]')]}),
    ],
)
def test_spans_and_boxes_are_refused(records, record):
    assert "spans or boxes" in records(record).failures


SUMMARIES = {
    "annotated_instances.jsonl": {"user_id": "user1", "label_annotations": {"q": {"yes": "true"}}},
    "annotated_instances.csv": "user,instance_id,displayed_text,q:::yes,q:::no\nuser1,7,a,true,\n",
    "exports/csv/annotations.csv": "instance_id,user_id,q.yes,q.no\n7,user1,yes,\n",
}


@pytest.mark.parametrize("name", SUMMARIES)
def test_potatos_summary_is_read_alone_and_not_twice_beside_the_folders(read, tmp_path, name):
    path, content = tmp_path / name, SUMMARIES[name]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if name.endswith("csv") else json.dumps(content | {"instance_id": 7}))
    assert read(path).answers == [("user1", "7", "yes")]
    stored = read(export("Potato", [Said(1, 7, ["yes"]), Said(2, 7, ["no"])], tmp_path))
    assert (stored.failures, stored.ledger.ratings, stored.ledger.superseded) == ("", 2, 0)
