"""The same ratings, however they are saved."""

import gzip
import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from monitor import sources
from monitor.errors import MonitorError
from monitor.sources import opening
from tests.sources.logs import (
    HEADER,
    ROWS,
    as_csv,
    as_json_lines,
    as_records,
    as_workbook,
    workbook_parts,
    zipped,
)

SAVED = {
    "plain.csv": as_csv(),
    "windows.csv": "\ufeff" + as_csv(lineterminator="\r\n"),
    "old-mac.csv": as_csv(lineterminator="\r"),
    "mixed-ends.csv": as_csv().replace("\n", "\r\n", 2),
    "unended.csv": as_csv().rstrip(),
    "semicolons.csv": as_csv(delimiter=";"),
    "declared.csv": "sep=;\n" + as_csv(delimiter=";"),
    "pipes.txt": as_csv(delimiter="|"),
    "tabs.tsv": as_csv(delimiter="\t"),
    "unicode.txt": as_csv(delimiter="\t").encode("utf-16"),
    "big-endian.csv": ("\ufeff" + as_csv()).encode("utf-16-be"),
    "unicode.csv.gz": gzip.compress(as_csv().encode("utf-16")),
    "unicode.jsonl": as_json_lines().encode("utf-16"),
    "western.csv": as_csv().encode("cp1252"),
    "decomposed.csv": as_csv().replace("ë", "e\u0308", 1),
    "titled.csv": "Export of 15 April,,,\n\n" + as_csv(),
    "gaps.csv": as_csv().replace(":00\n", ":00\n\n,,,\n"),
    "trailing.csv": as_csv().replace("\n", ",\n"),
    "joined.csv": as_csv(ROWS[:2]) + as_csv(ROWS[2:]),
    "padded.csv": as_csv([[f" {cell}\xa0" for cell in row] for row in ROWS]),
    "broken.csv": as_csv([(rater, f"{item}\n", *rest) for rater, item, *rest in ROWS]),
    "spaced.csv": as_csv(quoting=1).replace('","', '", "'),
    "headings.csv": as_csv(header=(" Annotator ID", "Clip Name", "RATING ", "Created At")),
    "indexed.csv": as_csv([(n, *row) for n, row in enumerate(ROWS)], ("", *HEADER)),
    "remarks.csv": as_csv([('one\n"two",x', *row) for row in ROWS], ("remark", *HEADER)),
    "log[1].csv": as_csv(),
    "packed.csv.gz": gzip.compress(as_csv().encode()),
    "misnamed.dat": gzip.compress(as_json_lines().encode()),
    "lines.jsonl": as_json_lines(),
    "lines.json": as_json_lines(),
    "windows.jsonl": "\ufeff" + as_json_lines().replace("\n", "\r\n\r\n"),
    "array.json": json.dumps(as_records(), indent=2),
    "wrapped.json": json.dumps({"version": 2, "ratings": as_records()}),
    "book.xlsx": as_workbook(Log=[["A title"], [], HEADER, *ROWS]),
    "sheets.xlsx": as_workbook(
        About=[["Read this first"]],
        One=[HEADER, *ROWS[:2]],
        Two=[row[::-1] for row in [HEADER, *ROWS[2:]]],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_log_reads_the_same_however_it_is_saved(look, either_reader, name):
    staged = look(SAVED[name], name)
    assert (staged.ratings, staged.rejected) == (ROWS, [])


@pytest.mark.parametrize(
    "text", ["日本語の評価", "😀🎉 ✓", "Привет", "مرحبا", "€ ½ ± §§ ¶", "Ã©", "ก่อน", "\x1b[31m\x07"]
)
def test_no_character_makes_utf8_pass_for_something_else(look, text):
    assert look(f"rater,item,label\n{text},{text * 9},x\n")["rater"] == [text]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("rows", ["Jörg,0,€\nZoë,1,présent\n", "Åsa,0,½\nÍñigo,1,€\n"])
def test_a_few_short_rows_keep_their_accents(follow, tmp_path, rows, encoding):
    path, follower, header = tmp_path / "log.csv", follow(), "rater,item,label\n"
    for text in (header + "ann,9,no\n", header + "ann,9,no\n" + rows):
        path.write_bytes(text.encode(encoding))
        follower.run()
    assert as_csv(follower.select("who.text, items.name, said.text")[:2], header=None) == rows


def test_a_utf16_character_may_hold_the_byte_of_a_line_feed(look):
    name = "ਅ\u3000x" * 400_000  # longer than a block
    assert look(f"rater,item,label\n{name},1,x\n".encode("utf-16"))["rater"] == [name]


@pytest.mark.parametrize("indent", [None, 1])
def test_a_json_document_of_several_blocks(look, monkeypatch, indent):
    monkeypatch.setattr(opening, "IN_PLACE_BYTES", 2**30)
    records = [each | {"remark": "a, b" * 100_000} for each in as_records()]
    text = json.dumps(records, indent=indent)
    assert look(text, "log.json").ratings == ROWS
    assert "not complete JSON" in look(text[:-1], "log.json").failure
    assert "Text after the array" in look(text + " ," * 2**20, "log.json").failure


def test_parquet_keeps_its_types(look, tmp_path):
    (tmp_path / "rater=zz").mkdir()
    path = tmp_path / "rater=zz" / "log.parquet"
    duckdb.connect().execute(f"""
        COPY (SELECT 'ann' AS rater, {{'id': 12.0::DOUBLE}} AS item, true AS label,
                     TIMESTAMPTZ '2026-04-13 09:00:00+02' AS created_at) TO '{path}'
    """)
    assert look(path).ratings == [("ann", "12", "true", "2026-04-13 07:00:00")]


def test_a_workbooks_whole_numbers_have_no_decimals(look):
    book = as_workbook(Log=[HEADER, ["ann", 12, 3, 46125.375]], Notes=[["topic", "remark"]])
    staged = look(book, "log.xlsx")
    assert staged.ratings == [("ann", "12", "3", "2026-04-13 09:00:00")]
    assert "left out: Notes" in staged.inferred


@pytest.mark.parametrize("name", ["log.xls", "log.ods"])
def test_other_workbooks_with_a_title_and_typed_times(look, name):
    assert look(Path(__file__).with_name("workbooks") / name).ratings == ROWS


def test_a_stray_cell_in_a_sheets_far_corner_is_refused_by_name(look):
    parts = workbook_parts(Log=[HEADER, *ROWS])
    stray = '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    parts["xl/worksheets/Log.xml"] = parts["xl/worksheets/Log.xml"].replace("</sheetData>", stray)
    assert "log.xlsx" in look(zipped(parts), "log.xlsx").failure


@pytest.mark.parametrize("dtype", ["str", "object", "category", "string"])
def test_a_dataframe_of_any_text_type(look, dtype):
    frame = pd.DataFrame(ROWS, columns=HEADER).astype(dtype)
    assert look(frame).ratings == ROWS
    assert look(frame.set_index(["rater", "item"])).ratings == ROWS


def test_a_dataframe_with_blanks_mixed_types_and_zones(look):
    frame = pd.DataFrame(
        {
            "rater": [1, "b", None],
            "item": [7.0, 8.0, 9.0],
            "label": [1, np.nan, 0],
            "created_at": pd.to_datetime(["2026-04-13 09:00"] * 3).tz_localize("Europe/Berlin"),
            "duration": pd.to_timedelta([1.5, 2, 3], unit="s"),
        },
        index=[5, 5, 0],
    )
    before, staged = frame.copy(), look(frame)
    assert staged["rater", "item", "label", "duration"] == [
        ("1", "7", "1", 1.5),
        ("b", "8", None, 2),
    ]
    assert set(staged["time"]) == {"2026-04-13 07:00:00"}
    assert staged.rejected == [(3, "no rater")]
    pd.testing.assert_frame_equal(frame, before)


def test_dotted_names_reach_into_json(look, either_reader):
    records = [
        {"user": {"name": "ann"}, "data": {"id": 12.0}, "label": 2, "meta": None},
        {"user": {"name": "bob"}, "data": {"id": 13}, "label": "2", "meta": {"gold": "3"}},
    ]
    staged = look(as_json_lines(records), "log.jsonl", item="data.id")
    assert staged["rater", "item", "label", "gold"] == [
        ("ann", "12", "2", None),
        ("bob", "13", "2", "3"),
    ]


def test_a_record_may_hold_a_list_of_ratings(look, either_reader):
    votes = [{"worker": "ann", "label": "yes"}, {"worker": "bob", "label": "no"}]
    staged = look(as_json_lines([{"item": n, "votes": votes} for n in "ab"]), "log.jsonl")
    assert staged["rater", "item", "label"][1:3] == [("bob", "a", "no"), ("ann", "b", "yes")]


def test_a_side_table_is_read_as_text(tmp_path):
    (tmp_path / "raters.csv").write_text("name; set-up\n007; earbuds\n;\nbob;\n")
    table = sources.read_table(tmp_path / "raters.csv")
    assert table == {"name": ["007", "bob"], "set-up": ["earbuds", None]}


@pytest.mark.parametrize(
    ("text", "message"), [(None, "No such file"), ("", "is empty"), ("a,b\n1,2\n1,2,3\n", "line 3")]
)
def test_a_side_table_that_cannot_be_read_says_why(tmp_path, text, message):
    if text is not None:
        (tmp_path / "raters.csv").write_text(text)
    with pytest.raises(MonitorError, match=message):
        sources.read_table(tmp_path / "raters.csv")


def test_records_may_spell_a_key_in_different_ways(look, either_reader):
    records = as_records(ROWS[:2]) + as_records(ROWS[2:], [name.title() for name in HEADER])
    assert look(as_json_lines(records), "log.jsonl").ratings == ROWS
