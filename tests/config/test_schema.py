import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from monitor.bundled import DEFAULT_RULES
from monitor.config.schema import json_schema

DEFAULTS = DEFAULT_RULES.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    [
        DEFAULTS,
        "sources: logs/\npresent: [yes, 2]\nweekly_report: off",
        "rules: {streak: off, rushing: {severity: info}, mine: {kind: plain_gap, above: 20%}}",
        "sources: [{label_studio: 'https://ls.example.org', projects: [12]}, logs/]",
    ],
)
def test_the_schema_accepts_what_the_monitor_does(text):
    jsonschema.validate(yaml.safe_load(text), json_schema())


@pytest.mark.parametrize("text", ["windwo: 5", "rules: {a: {kind: gaps}}", "email: {port: many}"])
def test_the_schema_refuses_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), json_schema())


def test_the_published_schema_is_current(cli):
    published = Path(__file__).parents[2] / "docs" / "rules.schema.json"
    assert json.loads(published.read_text(encoding="utf-8")) == cli("schema").json


def test_every_key_is_in_the_commented_defaults():
    schema = json_schema()
    sections = [schema, *schema["$defs"].values()]
    keys = {key for section in sections for key in section.get("properties", ())}
    assert [key for key in keys if not re.search(rf"\b{key}:", DEFAULTS)] == []
