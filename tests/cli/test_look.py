import subprocess
import sys
from pathlib import Path

import pytest

from monitor.simulate import Scenario, Shift, simulate

LOG = "rater,item,label\nr1,a,present\nr2,a,absent\n"


def write_simulated(*faults):
    simulate(Scenario(items=400, faults=faults), seed=2).frame().to_csv("log.csv", index=False)


@pytest.mark.parametrize("command", ["check", "replay"])
def test_the_exit_status_says_whether_there_were_alerts(cli, command):
    write_simulated()
    assert cli(command, "log.csv").code == 0
    write_simulated(Shift(rater=0, by=-0.35))
    outcome = cli(command, "log.csv")
    assert outcome.code == 1
    assert "strict" in outcome.out


@pytest.mark.parametrize("command", ["check", "replay"])
def test_an_empty_log_is_not_called_free_of_alerts(cli, command):
    Path("log.csv").write_text("rater,item,label\n")
    printed = cli(command, "log.csv").out
    assert "nothing was checked" in printed and "No alerts" not in printed


def test_check_keeps_no_state(cli, tmp_path):
    Path("log.csv").write_text(LOG)
    cli("check", "log.csv")
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["check"],
        ["check", "missing.csv"],
        ["check", "log.csv", "--label", "lable"],
        ["check", "log.csv", "--anchors", "missing.csv"],
        ["check", "log.csv", "--html", "log.csv"],
        ["check", "log.csv", "-c", "."],
        ["status"],
    ],
)
def test_an_error_is_a_line_or_two(cli, arguments):
    Path("log.csv").write_text(LOG)
    outcome = cli(*arguments)
    assert outcome.code == 2
    assert 1 <= len(outcome.err.splitlines()) <= 2
    assert Path("log.csv").read_text() == LOG


def test_names_cannot_restyle_the_terminal(cli):
    Path("log.csv").write_text(LOG.replace("r1", "[red]x\x1b[2J"))
    out = cli("check", "log.csv").out
    assert "[red]x" in out
    assert "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["--help"], {"duckdb", "numpy", "pydantic"}),
        (["check", "log.csv"], {"pandas", "scipy", "matplotlib", "httpx", "slack_sdk"}),
    ],
)
def test_a_command_imports_only_what_it_needs(tmp_path, arguments, unused):
    (tmp_path / "log.csv").write_text(LOG)
    command = [sys.executable, "-X", "importtime", "-m", "monitor", *arguments]
    trace = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "typer" in imported
    assert imported & unused == set()
