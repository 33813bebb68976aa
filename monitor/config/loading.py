"""The defaults, then a user's rules.yaml, then flags: merged and validated."""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from monitor.bundled import DEFAULT_RULES
from monitor.config.document import Document, parse_document
from monitor.config.mistakes import explain
from monitor.config.settings import Settings
from monitor.errors import MonitorError, suggestion

_OFF = ("off", "false", "no", False)


def load_settings(path: Path | None = None, **overrides: Any) -> Settings:
    """The settings in a file, or the defaults. An override of None is no override."""
    if path is None:
        return _validate(Document("Settings"), Path(), overrides)
    try:
        text = path.read_bytes()
    except FileNotFoundError:
        raise MonitorError(
            f"There is no {path}. Name a log, or write one with `monitor init SOURCE`."
        ) from None
    return parse_settings(text, path, **overrides)


def parse_settings(text: str | bytes, path: Path, /, **overrides: Any) -> Settings:
    """The settings in `text`, as if it were the file at `path`."""
    return _validate(parse_document(text, str(path)), path.parent, overrides)


@cache
def default_values() -> dict[str, Any]:
    return parse_document(DEFAULT_RULES.read_bytes(), DEFAULT_RULES.name).values


def _validate(document: Document, folder: Path, overrides: Mapping[str, Any]) -> Settings:
    values = _merge(_merge(default_values(), document.values), overrides)
    if isinstance(values["sources"], str | dict):
        values["sources"] = [values["sources"]]
    if isinstance(values["rules"], dict) and isinstance(values["rule_defaults"], dict):
        _refuse_misspelt_rules(values["rules"], document)
        values["rules"] = {
            name: _complete(rule, values["rule_defaults"])
            for name, rule in values["rules"].items()
            if rule not in _OFF
        }
    try:
        return Settings.model_validate(values, context={"folder": folder})
    except ValidationError as error:
        raise explain(error, document) from None


def _refuse_misspelt_rules(rules: Mapping[str, Any], document: Document) -> None:
    """A rule that names no kind is meant to change or drop a built-in one."""
    built_in = default_values()["rules"]
    for name, rule in rules.items():
        has_kind = isinstance(rule, dict) and "kind" in rule
        if not has_kind and name not in built_in and get_close_matches(name, built_in):
            message = f"there is no built-in rule `{name}`. {suggestion(name, built_in)}"
            raise document.error(document.lines.get(("rules", name)), message)


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, change in changes.items():
        old = merged.get(key)
        if isinstance(old, dict) and isinstance(change, Mapping):
            same_kind = change.get("kind", old.get("kind")) == old.get("kind")
            merged[key] = _merge(old if same_kind else {}, change)
        elif change is not None or key not in merged:
            merged[key] = change
    return merged


def _complete(rule: Any, rule_defaults: Mapping[str, Any]) -> Any:
    """Fill a rule's gaps from the built-in rule of its kind, and from `rule_defaults`."""
    if not isinstance(rule, dict):
        return rule
    kind = str(rule.get("kind"))
    built_in = {each["kind"]: each for each in default_values()["rules"].values()}.get(kind, {})
    shared = rule_defaults if kind.startswith("plain") else {"severity": rule_defaults["severity"]}
    return _merge({**built_in, **shared, "kind": rule.get("kind")}, rule)
