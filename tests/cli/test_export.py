import csv
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from monitor.calibration.export.tables import TABLES
from monitor.simulate import Scenario, Shift, simulate

ALL_TABLES = [*TABLES, "labels", "redo"]
FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "a;=1+1"]


def rows(path):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def log(cli):
    Path("logs").mkdir()
    frame = simulate(Scenario(raters=3, items=300, faults=(Shift(by=-0.4),)), seed=1).frame()
    frame.to_csv("logs/a.csv", index=False)
    Path("rules.yaml").write_text("sources: [logs]")
    return frame


@pytest.mark.parametrize("table", ALL_TABLES)
def test_every_table_is_written_in_both_formats_and_named_in_the_help(cli, log, table):
    assert cli("export", table).code == 0
    assert cli("export", table, "--out", "t.parquet").code == 0
    as_csv, as_parquet = pd.read_csv(f"{table}.csv"), duckdb.read_parquet("t.parquet")
    assert list(as_csv) == as_parquet.columns
    assert len(as_csv) == len(as_parquet)
    assert as_csv.empty == (table in ("superseded", "rejected", "notes"))
    assert table in cli("export", "--help").out


@pytest.mark.parametrize("table", ALL_TABLES)
def test_a_log_with_no_rows_gives_empty_tables(cli, table):
    Path("log.csv").write_text("rater,item,label\n")
    assert cli("export", table, "log.csv").code == 0
    assert rows(f"{table}.csv") == []


def test_exported_ratings_give_the_same_figures(cli, log):
    cli("export", "ratings", "--out", "copy.csv")
    original, copy = cli("check", "--json").json, cli("check", "copy.csv", "--json").json
    assert (copy["rates"], copy["agreement"]) == (original["rates"], original["agreement"])


def test_an_item_column_called_question_is_kept(cli):
    Path("log.csv").write_text("rater,question,label\nann,Why?,present\nbo,Why?,absent\n")
    cli("export", "ratings", "log.csv", "--item", "question")
    assert [row["question"] for row in rows("ratings.csv")] == ["Why?", "Why?"]


def test_it_stays_apart_from_the_question_asked_and_still_names_anchors(cli):
    Path("log.csv").write_text("rater,question,on,label\nann,Why?,tone,yes\nbo,Why?,tone,no\n")
    log = ["log.csv", "--item", "question", "--question-column", "on"]
    cli("export", "ratings", *log)
    first = rows("ratings.csv")[0]
    assert (first["question"], first["item_question"]) == ("tone", "Why?")
    cli("anchors", *log, "--out", "anchors.csv")
    assert cli("anchors", *log, "--anchors", "anchors.csv", "--json").json["done"]["ann"] == 1


def test_ratings_keep_the_logs_order_and_labels_go_by_question_and_key(cli):
    asked = [("tone", "b", "y"), ("pace", "b", "x"), ("tone", "a", ""), ("tone", "a", "z")]
    log = [("ann", *each, "yes") for each in asked]
    pd.DataFrame(log, columns=["rater", "on", "clip", "part", "label"]).to_csv("a.csv", index=False)

    def exported(table):
        cli("export", table, "a.csv", "--item", "clip,part", "--question-column", "on")
        return [(row["question"], row["clip"], row["part"]) for row in rows(f"{table}.csv")]

    assert exported("ratings") == [asked[at] for at in (1, 0, 2, 3)]
    assert exported("labels") == [asked[at] for at in (1, 3, 2, 0)]


@pytest.mark.parametrize("table", ["ratings", "rates", "calibration", "labels"])
def test_the_question_is_the_first_column(cli, table):
    Path("log.csv").write_text("rater,item,tone,pace\nann,1,yes,no\nbo,1,no,no\n")
    cli("export", table, "log.csv", "--label", "tone,pace")
    assert next(iter(rows(f"{table}.csv")[0])) == "question"


def test_the_stored_campaign_exports_what_its_log_does(cli, log):
    cli("run", "--once")
    for table in ("ratings", "labels"):
        cli("export", table, "--out", "stored.csv", "--force")
        cli("export", table, "logs", "--out", "read.csv", "--force")
        assert rows("stored.csv") == rows("read.csv") != []


def test_every_rejected_and_superseded_row_is_listed(cli):
    lines = ["ann,00012,absent", "ann,00012,present", *(f",{n},present" for n in range(1200))]
    lines += [f"bo,{n},absent" for n in range(2000)]
    Path("log.csv").write_text("\n".join(["rater,item,label", *lines, ""]))
    for table in ("rejected", "superseded"):
        cli("export", table, "log.csv")
    assert [int(row["line"]) for row in rows("rejected.csv")] == list(range(4, 1204))
    [replaced] = rows("superseded.csv")
    assert (replaced["item"], replaced["label"]) == ("00012", "absent")


@pytest.mark.parametrize("table", ["ratings", "rates", "pairs", "labels", "calibration"])
def test_no_csv_cell_is_a_formula(cli, table):
    log = [(rater, item, item, rater) for rater in FORMULAS for item in FORMULAS]
    pd.DataFrame(log, columns=["rater", "item", "task_type", "label"]).to_csv("a.csv", index=False)
    cli("export", table, "a.csv")
    with Path(f"{table}.csv").open(newline="") as file:
        cells = {part for row in csv.reader(file) for cell in row for part in cell.split(";")}
    assert "'=1+1" in cells
    assert not cells & set(FORMULAS)


def test_parquet_keeps_text_as_it_was_and_guarded_anchors_still_match(cli):
    log = [(rater, item, "present") for rater in "ab" for item in FORMULAS]
    pd.DataFrame(log, columns=["rater", "item", "label"]).to_csv("a.csv", index=False)
    for name in ("anchors.csv", "anchors.parquet"):
        cli("anchors", "a.csv", "--out", name)
        [pair] = cli("check", "a.csv", "--anchors", name, "--json").json["agreement"][
            "anchor_pairs"
        ]
        assert pair["n"] == len(FORMULAS)
    assert set(duckdb.read_parquet("anchors.parquet").df()["item"]) == set(FORMULAS)


@pytest.mark.parametrize("command", [["export", "rates"], ["anchors"]])
@pytest.mark.parametrize("out", ["logs/a.csv", "logs/../logs/a.csv", "link.csv", "db.csv", "k.csv"])
def test_an_input_is_never_overwritten(cli, log, command, out):
    Path("rules.yaml").write_text("sources: [logs]\ndatabase: db.csv\nanchors: k.csv")
    Path("k.csv").write_text("item\nclip_00001\n")
    Path("link.csv").symlink_to("logs/a.csv")
    Path("db.csv").write_bytes(b"a database")
    before = Path(out).read_bytes()
    outcome = cli(*command, "--out", out, "--force")
    assert (outcome.code, Path(out).read_bytes()) == (2, before)
    assert "one of the campaign's inputs" in outcome.err


@pytest.mark.parametrize("source", ["logs", "logs/*.csv", "lo*", "**/*.csv"])
def test_nothing_is_written_where_it_would_be_read_as_ratings(cli, log, source):
    assert "would be read as ratings" in cli("export", "rates", source, "--out", "logs/b.csv").err
    assert not Path("logs/b.csv").exists()
    assert cli("export", "rates", source, "--out", "reports/b.csv").code == 0


def test_another_file_is_replaced_only_by_force(cli, log):
    Path("mine.csv").write_text("my own work")
    assert "--force" in cli("export", "rates", "--out", "mine.csv").err
    assert Path("mine.csv").read_text() == "my own work"
    assert cli("export", "rates", "--out", "mine.csv", "--force").code == 0
    assert rows("mine.csv")[0]["rater"] == "rater_0"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["rats"], "Did you mean 'rates'?"),
        (["rates", "--out", "rules.yaml"], "must end in .csv or .parquet"),
        (["rates", "--alert", "gap"], "goes with `monitor export redo`"),
        (["redo", "--alert", "nobody"], "names no alert"),
    ],
)
def test_a_slip_is_named(cli, log, arguments, advice):
    outcome = cli("export", *arguments)
    assert outcome.code == 2
    assert advice in outcome.err
