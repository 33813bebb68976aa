"""The docs' commands and examples, run on a simulated campaign."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from monitor.cli import app
from monitor.config import parse_settings
from monitor.simulate import Scenario, Shift, simulate
from tests.notify.servers import web_server

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
COMMANDS = typer.main.get_command(app).commands


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def pages_with(*languages):
    return [page for page in PAGES if any(blocks(page, language) for language in languages)]


@pytest.fixture
def webhook():
    with web_server() as server:
        yield server


@pytest.mark.parametrize("page", pages_with("sh", "python"))
def test_examples_run_in_the_order_given(page, cli, webhook, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    log = simulate(Scenario(items=500, faults=(Shift(rater=0, by=0.3),)), seed=1).frame()
    Path("logs").mkdir()
    log.replace({"rater": {"rater_0": "ana"}}).to_csv("logs/week1.csv", index=False)
    if "monitor init" not in "".join(blocks(page, "sh")):
        assert cli("init", "logs").code == cli("run", "--once").code == 0

    for line in "".join(blocks(page, "sh")).replace("$(date +%F)", "2026-04-13").splitlines():
        match shlex.split(line.removeprefix("uv run "), comments=True):
            case ["monitor", "run"]:
                assert cli("run", "--once").code == 0
            case ["monitor", *arguments]:
                outcome = cli(*arguments[: [*arguments, "&&"].index("&&")])
                assert outcome.code in (0, 1), f"{line}\n{outcome.err}"
            case ["export", _]:
                monkeypatch.setenv("MONITOR_SLACK_WEBHOOK_URL", f"{webhook.url}/hook")
            case ["python", "-m", "benchmarks.panels", path]:
                subprocess.run([sys.executable, "-m", "benchmarks.panels", path], check=True)
            case ["python", "-m", benchmark, *options]:  # too slow to run here
                source = (ROOT / f"{benchmark.replace('.', '/')}.py").read_text(encoding="utf-8")
                assert all(f'"{each}"' in source for each in options if each.startswith("--"))
            case ["pytest"] | ["uv", "tool", "install", "."]:
                pass  # .ci/run does these
            case ["mkdir" | "cp", *_]:
                subprocess.run(line, shell=True, check=True)
            case _:
                pytest.fail(f"no way to run: {line}")
    for example in blocks(page, "python"):
        exec(example, {})


@pytest.mark.parametrize("page", pages_with("yaml"))
def test_settings_are_valid(page):
    for example in blocks(page, "yaml"):
        if "oauth_config" not in example:  # Slack's manifest
            assert parse_settings(example, Path("rules.yaml")).rules


def test_commands_and_flags_in_the_text_exist():
    mentions = re.findall(r"`monitor ([a-z-]+)([^`]*)`", "\n".join(map(text_of, PAGES)))
    for name, rest in mentions:
        flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
        assert set(re.findall(r"(?<!\S)--?[a-z][a-z-]*", rest)) <= flags, name + rest


def test_every_command_is_documented():
    manual = "\n".join(map(text_of, PAGES))
    assert [name for name in COMMANDS if f"monitor {name}" not in manual] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
