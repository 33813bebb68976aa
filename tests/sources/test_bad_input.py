"""Bad rows are set aside with their line; a bad file fails alone; limits are refused by name."""

import gzip
import json

import pytest

from monitor.errors import MonitorError
from monitor.sources import table, text
from tests.sources.logs import HEADER, ROWS, as_csv, as_json_lines, as_workbook

GOOD = "ann,1,yes,2026-04-13 09:00:00\n"
BAD = {
    "ann,1\n": "fewer fields than the header",
    "ann,1,yes,2026-04-13 09:00:00,x\n": "more fields than the header",
    ",1,yes,2026-04-13 09:00:00\n": "no rater",
    "ann, ,yes,2026-04-13 09:00:00\n": "no item",
    "ann,1,yes,noon\n": 'unreadable time "noon"',
    'ann,"1,yes,2026-04-13 09:00:00\n': "a quote is never closed",
}
BEFORE = {"nothing": "", "a gap": "\n", "a long value": 'ann,"a\nb",yes,2026-04-13 09:00:00\n'}


@pytest.mark.parametrize("before", BEFORE.values(), ids=BEFORE)
def test_a_bad_row_has_its_true_line_and_costs_no_other(look, either_reader, before):
    above = "A title\n" + as_csv([]) + GOOD + before + GOOD
    for bad, reason in BAD.items():
        staged = look(above + bad + GOOD * 3)
        assert staged.rejected == [(above.count("\n") + 1, reason)]
        assert len(staged.ratings) == above.count("yes") + 3


def test_a_bad_json_line_is_set_aside(look, either_reader):
    staged = look(as_json_lines() + '\n{"rater": \n[1]\n{"item": 1}\n' + as_json_lines(), "a.jsonl")
    assert staged.ratings == ROWS * 2
    assert staged.rejected == [(6, "not a JSON object"), (7, "not a JSON object"), (8, "no rater")]


def test_a_second_table_with_other_columns_is_not_misread(look, either_reader):
    swapped = as_csv([row[::-1] for row in ROWS], HEADER[::-1])
    assert "line 1502: a second header" in look(as_csv([]) + GOOD * 1500 + swapped).failure


DAMAGED = {
    "cut.csv.gz": gzip.compress(as_csv().encode())[:-12],
    "cut.json": json.dumps([{"rater": "a"}] * 3).encode()[:-9],
    "cut.xlsx": as_workbook(Log=[HEADER, *ROWS])[:-40],
    "cut.parquet": b"PAR1" + bytes(40),
    "picture.csv": bytes(range(256)) * 8,
    "other.csv": b"a,b\n1,2\n",
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_file_is_named_and_stops_no_other(look, tmp_path, name):
    for each in ("a.csv", "z.csv"):
        (tmp_path / each).write_text(as_csv(), encoding="utf-8")
    (tmp_path / name).write_bytes(DAMAGED[name])
    staged = look(tmp_path)
    assert name in staged.failure
    assert [row["source"] for row in staged.rows] == [0] * 4 + [1] * 4
    assert len(staged.intake.deliveries) == 2


@pytest.mark.parametrize(
    ("encoding", "flaw"), [("utf-32-le", ""), ("utf-32-be", ""), ("utf-16-le", "\ud800")]
)
def test_text_that_cannot_be_decoded_is_to_be_saved_as_utf8(look, either_reader, encoding, flaw):
    content = f"\ufeff{as_csv()}{flaw}{GOOD}".encode(encoding, "surrogatepass")
    assert look(content).failure.endswith("Save it as UTF-8.")


def test_a_missing_source_is_a_failure(look, tmp_path):
    assert "does not exist" in look(tmp_path / "gone.csv").failure
    assert "no log" in look(tmp_path / "*.csv").failure


def test_a_folder_gives_its_logs_and_nothing_else(look, tmp_path):
    (tmp_path / "april").mkdir()
    logs = ["a.csv", "april/b.csv.1"]
    for name in [*logs, ".hidden.csv", "~$open.csv", "c.csv.part", "raters.csv", "page.html"]:
        (tmp_path / name).write_text(as_csv(), encoding="utf-8")
    (tmp_path / "guidelines.txt").write_text("Listen twice.\nThen decide.\n")
    staged = look([tmp_path, tmp_path / "*.csv"], raters_file=tmp_path / "raters.csv")
    assert staged.ratings == ROWS * len(logs)
    assert "not like a log: guidelines.txt" in staged.inferred


def test_a_long_value_is_read_and_an_endless_line_is_refused(look, either_reader):
    header = "rater,item,label,text\n"
    assert look(header + f"ann,1,yes,{'é' * 2**21}\n")["label"] == ["yes"]
    assert "32 MB" in look(header + "x" * (text.MAX_LINE_BYTES + 2**21)).failure


@pytest.mark.parametrize("depth", [60, 100_000])
def test_deep_nesting_is_refused(look, either_reader, depth):
    line = '{"rater": "a", "item": 1, "label": 1, "x":' + '{"x":' * depth + "1" + "}" * (depth + 1)
    assert "nested more than 50 deep" in look(line + "\n", "log.jsonl").failure


def test_too_many_columns_or_ticks_are_refused(look):
    many = range(table.MAX_COLUMNS + 1)
    assert "10,000 columns" in look(as_csv([many], [f"c{n}" for n in many])).failure
    with pytest.raises(MonitorError, match="more than 200 labels"):
        look(as_json_lines([{"rater": "a", "item": 1, "label": list(range(201))}]), "log.jsonl")


def test_a_label_that_is_set_aside_is_listed_by_its_line(cli, either_reader, tmp_path):
    (tmp_path / "log.csv").write_text(as_csv([]) + GOOD + GOOD.replace("yes", "eh") + GOOD)
    outcome = cli("check", "log.csv", "--scale", "no,yes", "--json")
    assert outcome.json["rejected"] == 1
    assert '"line": 3' in outcome.out


@pytest.mark.parametrize("content", ["", as_csv([])])
def test_an_empty_export_is_pointed_out(look, content):
    assert look(content).inferred == "log.csv holds no ratings."


def test_two_stray_quotes_do_not_swallow_the_rows_between_them(look, either_reader):
    opens, closes = GOOD.replace(",1,", ',"1,'), GOOD.replace(",1,", ',1",')
    staged = look(as_csv([]) + opens + GOOD * 2 + closes)
    assert (len(staged.ratings), staged.rejected) == (3, [(2, "a quote is never closed")])
