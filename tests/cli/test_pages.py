from pathlib import Path

import pandas as pd
import pytest

from tests.reports.builders import WEEK, answers, text_of


@pytest.fixture
def log(tmp_path):
    weeks = [answers("ann", "0110"), answers("bob", "01", start=WEEK.end)]
    pd.concat(weeks).to_csv(tmp_path / "log.csv", index=False)
    return tmp_path / "log.csv"


def written(name="reports/report.html"):
    return Path(name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "Ratings this week 2 4 last week, 6 in all"),
        (["--week", "2026-W15"], "Ratings this week 4 0 last week, 4 in all"),
        (["--week", "2026-W20"], "No ratings this week"),
        (["--week", "2026-W01"], "No ratings this week"),
        (["--week", "all"], "Ratings 6 on 4 items"),
    ],
)
def test_the_report_is_on_the_chosen_week(cli, log, arguments, words):
    assert cli("report", log, *arguments).code == 0
    assert words in text_of(written())


def test_a_log_without_times_has_a_report_but_no_weeks(cli, log):
    pd.read_csv(log).drop(columns="created_at").to_csv(log, index=False)
    assert "the whole log" in cli("report", log).out
    refused = cli("report", log, "--week", "2026-W15")
    assert refused.code == 2
    assert "no times" in refused.err


def test_sheets_are_written_for_the_raters_of_that_time(cli, log):
    assert "1 sheet" in cli("report", log, "--week", "2026-W15", "--sheets", "sheets").out
    assert [path.name for path in Path("sheets").iterdir()] == ["rater-ann.html"]


def test_the_log_is_never_overwritten(cli, log):
    before = log.read_bytes()
    assert cli("report", log, "--out", log).code == 2
    assert log.read_bytes() == before


def test_a_stored_campaigns_notes_are_in_its_report(cli, log):
    cli("init", log)
    cli("run", "--once")
    assert cli("note", "Went over ten clips", "--rater", "ann").code == 0
    cli("report", "--week", "all", "--out", "report.html")
    assert "Went over ten clips" in text_of(written("report.html"), "notes")


def test_a_retired_rater_is_marked_in_the_report_and_gets_no_sheet(cli, log):
    cli("init", log)
    cli("run", "--once")
    assert cli("retire", "bob").code == 0
    cli("report", "--week", "all", "--out", "report.html", "--sheets", "sheets")
    assert "bob retired" in text_of(written("report.html"), "raters")
    assert [path.name for path in Path("sheets").iterdir()] == ["rater-ann.html"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("voicenet-opening.csv voicenet-later.csv", "1,487 in all"),
        ("label-studio.json", "Questions 6"),
        ("snow-rte.csv --rater !amt_worker_ids --item orig_id --label response", "Raters 164"),
    ],
)
def test_real_logs_give_reports(cli, shared_data, arguments, words):
    named = [shared_data / word if "." in word else word for word in arguments.split()]
    assert cli("report", *named).code == 0
    assert words in text_of(written())
