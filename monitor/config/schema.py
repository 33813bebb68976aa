"""A JSON Schema for rules.yaml. Its descriptions are that file's own comments."""

import re
from typing import Any

from monitor.bundled import DEFAULT_RULES
from monitor.config.loading import default_values
from monitor.config.settings import Settings

Schema = dict[str, Any]

_COMMENTED_KEY = re.compile(r"^(\w+):[^#\n]*# (.+)$", re.MULTILINE)


def json_schema() -> Schema:
    schema = _as_typed(Settings.model_json_schema())
    keys = schema["properties"]
    for key, comment in _COMMENTED_KEY.findall(DEFAULT_RULES.read_text(encoding="utf-8")):
        keys[key]["description"] = comment

    rule = {"anyOf": [*keys["rules"]["additionalProperties"]["oneOf"], {"enum": ["off", False]}]}
    schema["$defs"]["Rule"] = rule
    any_rule = {"$ref": "#/$defs/Rule"}
    keys["rules"] |= {
        "properties": dict.fromkeys(default_values()["rules"], any_rule),
        "additionalProperties": any_rule,
    }
    keys["sources"] = {"anyOf": [keys["sources"], keys["sources"]["items"]]}
    keys["weekly_report"]["type"] = ["string", "boolean"]  # YAML 1.1 reads `off` as false
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **schema,
        "title": "annotation-monitor rules.yaml",
    }


def _as_typed(schema: Any) -> Any:
    """Every key has a default in rules.yaml, so a user's file requires none."""
    if isinstance(schema, list):
        return [_as_typed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    internal = ("required", "title", "description", "default", "format")
    return {key: _as_typed(value) for key, value in schema.items() if key not in internal}
