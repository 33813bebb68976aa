"""Times, lengths of time and labels, as people and programs write them."""

import pytest

from tests.sources.logs import as_csv, as_json_lines

TIMES = [
    "2026-04-14 20:01:00",
    "2026-04-14T20:01:00.000Z",
    "2026-04-14T22:01:00+02:00",
    "2026-04-14 15:01:00 -0500",
    "2026-04-14 20:01",
    "2026/04/14 20:01",
    "2026-04-14 20:01:00 UTC",
    "2026-04-14 22:01:00 Europe/Berlin",
    "Tue Apr 14 13:01:00 PDT 2026",
    "Tue, 14 Apr 2026 20:01:00 GMT",
    "Tue Apr 14 2026 22:01:00 GMT+0200 (Central European Summer Time)",
    "April 14, 2026 at 8:01 PM",
    "14.04.2026 20:01",
    "14.04.2026 20:01:00",
    "14/04/26 20:01",
    "14-4-26 20:01",
    "4/14/26 8:01 PM",
    "4/14/2026 8:01:00 pm",
    "14-Apr-2026 20:01",
    "20260414T200100Z",
    "1776196860",
    "1776196860000",
    "1776196860000000000",
    "46126.8340278",
]


def column(name, values):
    rows = [("ann", index, "yes", value) for index, value in enumerate(values)]
    return as_csv(rows, ("rater", "item", "label", name))


def test_every_way_of_writing_a_time(look):
    for written in TIMES:
        assert look(column("created_at", [written]))["time"] == ["2026-04-14 20:01:00"], written


def test_only_times_without_a_zone_are_in_the_campaigns(look):
    times = ["2026-01-14 20:00:00", "2026-07-14 20:00:00", "2026-07-14T20:00:00Z", "1776196860"]
    hours = [time[11:13] for time in look(column("time", times), timezone="Europe/Berlin")["time"]]
    assert hours == ["19", "18", "20", "20"]


def test_twelve_am_is_midnight_and_twelve_pm_is_noon(look):
    times = [f"{day} 12:05 {half}" for day in ("4/14/26", "Apr 14 2026") for half in ("AM", "PM")]
    assert [time[11:16] for time in look(column("time", times))["time"]] == ["00:05", "12:05"] * 2


def test_a_date_and_a_time_of_day_in_two_columns(look, either_reader):
    text = "rater,item,label,date,time\nann,1,a,14/04/2026,20:01\nann,2,a,15/04/2026,\nann,3,a,,\n"
    assert look(text)["time"] == ["2026-04-14 20:01:00", "2026-04-15 00:00:00", None]


def test_an_ambiguous_date_stops_and_names_the_setting(look):
    text = column("created_at", ["03/04/2026"])
    assert "date_order" in look(text).failure
    assert look(text, date_order="day-first")["time"] == ["2026-04-03 00:00:00"]
    assert look(text, date_order="month-first")["time"] == ["2026-03-04 00:00:00"]


def test_one_late_date_settles_the_order_of_all(look, either_reader):
    staged = look(column("created_at", ["03/04/2026"] * 1500 + ["13/04/2026"]))
    assert staged["time"][0] == "2026-04-03 00:00:00"


def test_an_unreadable_time_is_rejected_and_a_blank_one_is_not(look):
    times = ["2026-04-14 20:01:00", "", "infinity", "2026-02-30 10:00:00", "2026-04-14 20:01 IST"]
    staged = look(column("created_at", times))
    assert staged["time"] == [times[0], None]
    assert staged.rejected == [(n + 2, f'unreadable time "{times[n]}"') for n in (2, 3, 4)]


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        (
            "duration",
            ["2.5", "2,5", "0:02.5", "2.5 s", "2500ms", "00:00:02.5", "\uff12.5"],
            [2.5] * 7,
        ),
        ("Time spent (min)", ["2"], [120]),
        ("reaction_time_ms", ["2,500", "500"], [2.5, 0.5]),
        ("reaction_time_ms", ["2.500", "500"], [2.5, 0.5]),
        ("duration", ["2500", "4000"], [2.5, 4]),
        ("duration", ["2", "n/a", "-1", "inf", "nan"], [2, None, None, None, None]),
    ],
)
def test_durations_become_seconds(look, name, cells, seconds):
    assert look(column(name, cells))["duration"] == seconds


def test_the_unit_can_be_declared(look):
    assert look(column("duration", ["2500"]), duration_unit="s")["duration"] == [2500]


def test_labels_stay_text_and_only_a_blank_or_null_is_a_skip(look, either_reader):
    labels = ["NA", "None", "no", "1.0", "01", "#N", "", "null"]
    text = as_csv([("ann", "007", label) for label in labels], ("rater", "item", "label"))
    assert look(text)["label"] == ["NA", "None", "no", "1", "01", "#N", None, None]


def tagged(*answers):
    return as_json_lines([{"rater": "ann", "item": n, "label": a} for n, a in enumerate(answers)])


def test_a_multi_label_answer_is_one_question_for_each_label(look):
    staged = look(tagged(["joy", "fear"], "['Joy']", [], None, "fear"), "log.jsonl")
    answers = {
        (item, name.lower()): label for item, name, label in staged["item", "question", "label"]
    }
    assert [answers[str(n), "joy"] for n in range(5)] == [
        "present",
        "present",
        "absent",
        None,
        "absent",
    ]
    assert [answers[str(n), "fear"] for n in range(5)] == [
        "present",
        "absent",
        "absent",
        None,
        "present",
    ]


def test_lists_of_one_label_are_an_ordinary_question(look):
    assert look(tagged(["joy"], ["fear"]), "log.jsonl")["question", "label"] == [
        (None, "joy"),
        (None, "fear"),
    ]


def test_spans_are_refused(look):
    assert "spans or regions" in look(tagged([{"start": 1, "end": 4}]), "log.jsonl").failure


@pytest.mark.parametrize("column", ["Dauer", "Dauer (s)"])
def test_a_durations_unit_is_said_once(look, column):
    staged = look(f"rater,item,label,{column}\nann,1,yes,3\n", duration=column)
    assert staged.inferred.endswith("duration = Dauer (s)")
