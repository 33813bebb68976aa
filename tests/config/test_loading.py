from datetime import timedelta
from pathlib import Path

import pytest

from monitor import MonitorError
from monitor.bundled import DEFAULT_RULES
from monitor.config import load_settings, parse_settings


def settings_from(text, **overrides):
    return parse_settings(text, Path("campaign/rules.yaml"), **overrides)


def test_an_empty_file_and_the_commented_defaults_mean_the_same():
    assert settings_from("") == settings_from(DEFAULT_RULES.read_text(encoding="utf-8"))


def test_labels_that_yaml_would_convert_stay_text():
    settings = settings_from("present: [yes, on, 007]\nabsent: [no, off]")
    assert (settings.present, settings.absent) == (("yes", "on", "007"), ("no", "off"))


def test_paths_start_from_the_files_folder():
    assert settings_from("database: x.duckdb").database == Path("campaign/x.duckdb")


def test_a_rule_is_changed_dropped_or_added_by_name():
    rules = settings_from("""
rules:
  rater-gap: {tolerance: 12%}
  streak: off
  twenty: {kind: plain_gap, above: 0.2}
  stale-feed: {after: 90 minutes}
""").rules
    assert (rules["rater-gap"].tolerance, rules["rater-gap"].severity) == (0.12, "critical")
    assert "streak" not in rules
    assert rules["twenty"].window == load_settings().rule_defaults.window
    assert rules["stale-feed"].after == timedelta(minutes=90)


def test_flags_override_the_file():
    assert settings_from("rater: a\nlabel: b", rater="c", label=None).rater == "c"
    assert settings_from("rater: a\nlabel: b", rater="c", label=None).label == "b"


def test_a_file_saved_by_notepad_is_read():
    assert settings_from("Name: Café\r\n".encode("utf-8-sig")).name == "Café"


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ("name: x\nwindwo: 5", 2, "Did you mean 'window'?"),
        ("rules:\n  a:\n    kind: plain_gap\n    abov: 20%", 4, "Did you mean 'above'?"),
        ("rules:\n  a:\n    kind: plaingap\n    above: 20%", 3, "Did you mean 'plain_gap'?"),
        ("rules:\n  a:\n    kind: plain_gap\n    above: 20", 4, "Write it as 20% or 0.2"),
        ("rules:\n  a:\n    kind: plain_gap", 2, "`rules.a.above` is missing"),
        ("rules:\n  rushing:\n    severity: critcal", 3, "Did you mean 'critical'?"),
        ("rules:\n  rushng:\n    severity: info", 2, "Did you mean 'rushing'?"),
        ("rules:\n  rushng: off", 2, "Did you mean 'rushing'?"),
        ("rules:\n  a: {kind: plain_rate, below: 5%, window: 10}", 2, "can never be met"),
        ("timezone: Europe/Berlim", 1, "Did you mean 'Europe/Berlin'?"),
        ("window: 5\n\nwindow: 6", 3, "already set on line 1"),
        ("name: x\nrater: @file", 2, "quote a value that starts with @"),
        ("groups: [a, b]", 1, "`key: value`"),
        ("slack:\n  chanel: x", 2, "Did you mean 'channel'?"),
        ("- a\n- b", 1, "`key: value`"),
    ],
)
def test_a_mistake_gets_its_line_and_a_remedy(text, line, advice):
    with pytest.raises(MonitorError) as error:
        settings_from(text)
    assert f"rules.yaml, line {line}: " in str(error.value)
    assert advice in str(error.value)


def test_a_label_cannot_be_both_present_and_absent():
    with pytest.raises(MonitorError, match="both present and absent"):
        settings_from("present: [a]\nabsent: [A]")


def test_an_alias_that_contains_itself_is_refused():
    with pytest.raises(MonitorError, match="nested deeper"):
        settings_from("groups: &g {a: *g}")
