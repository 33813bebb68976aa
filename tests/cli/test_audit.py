import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import monitor
from benchmarks.panels import voicenet_like


@pytest.fixture
def log(cli):
    voicenet_like(items=600).to_csv("log.csv", index=False)
    return Path("log.csv")


def test_the_terminal_json_and_python_agree(cli, log):
    shown, document = cli("audit", log), cli("audit", log, "--json").json
    assert shown.code == 0
    assert document == monitor.audit(log).to_dict()
    assert document["baseline"] == monitor.audit(pd.read_csv(log)).to_dict()["baseline"]
    for line in [*document["headlines"], document["statement"]]:
        assert line in " ".join(shown.out.split())


def test_the_rules_file_and_flags_combine(cli, log):
    Path("rules.yaml").write_text(
        "sources: [log.csv]\naudit: {derived: {licence: {column: file_name, pattern: '^EN_(.)'}}}"
    )
    found = cli("audit", "--intended-present", "affirmative", "--json").json
    assert [each["name"] for each in found["breakdowns"]["licence"]] == ["B", "Y"]
    assert found["baseline"]["mapping"] == "declared"


def test_the_labels_file_is_the_one_that_export_writes(cli, log):
    assert cli("audit", log, "--labels", "a.csv").code == 0
    assert len(pd.read_csv("a.csv").dropna(subset="probability")) == 600
    assert cli("export", "labels", log, "--out", "b.csv").code == 0
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


@pytest.mark.parametrize("flag", ["--labels", "--html"])
@pytest.mark.parametrize("target", ["log.csv", "scores.csv"])
def test_no_input_is_overwritten(cli, log, flag, target):
    pd.read_csv(log)[["file_name"]].assign(score=1).to_csv("scores.csv")
    before = Path(target).read_bytes()
    assert cli("audit", log, "--scores", "scores.csv", flag, target).code == 2
    assert Path(target).read_bytes() == before


def test_an_empty_log_has_a_null_baseline(cli):
    Path("log.csv").write_text("rater,item,label\n")
    found = cli("audit", "log.csv", "--json", "--html", "a.html", "--labels", "a.csv").json
    assert (found["baseline"]["balanced_accuracy"], found["baseline"]["n"]) == (None, 0)


def test_each_question_is_audited_alone(cli, log):
    answers = pd.read_csv(log)
    pd.concat([answers.assign(asked="a"), answers.assign(asked="b", rating="x")]).to_csv(log)
    found = cli("audit", log, "--question-column", "asked", "--json", "--labels", "a.csv").json
    assert [bool(each["disagreement"]) for each in found["questions"]] == [True, False]
    assert pd.read_csv("a.csv").question.value_counts().to_dict() == {"a": 600, "b": 600}


def test_every_real_log_can_be_audited(cli, shared_data):
    for each in json.loads((shared_data / "expected.json").read_text()):
        path = shared_data / each["name"]
        found = cli("audit", path, *each["flags"], "--json", "--html", "a.html").json
        assert found["agreement"]["pooled"]["items"] == each["items"], each["name"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_fits_a_phone_and_shows_a_logs_text_as_text(cli, log):
    from playwright.sync_api import sync_playwright

    log.write_text(log.read_text().replace("user_0", "<img src=x>" + "w" * 80))
    assert cli("audit", log, "--html", "a.html").code == 0
    quiet = ["quic", "background-networking", "component-update", "sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[f"--disable-{each}" for each in quiet]
        )
        page = browser.new_page(viewport={"width": 375, "height": 800})
        page.goto(Path("a.html").absolute().as_uri())
        assert "<img src=x>" in page.inner_text(".conclusions")
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 375
