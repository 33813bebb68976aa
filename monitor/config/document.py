"""YAML text as nested text values, with the line that each came from."""

from dataclasses import dataclass, field
from typing import Any

import yaml

from monitor.errors import MonitorError

KeyPath = tuple[str | int, ...]

# Under these keys come the user's own names, which keep their spelling.
_NAMED_BY_USER = {("rules",), ("groups",), ("audit", "derived")}
_MAX_DEPTH = 8


@dataclass
class Document:
    """Values stay text, so that the labels `no`, `off` and `007` are not read as other things."""

    name: str
    values: dict[str, Any] = field(default_factory=dict)
    lines: dict[KeyPath, int] = field(default_factory=dict)

    def error(self, line: int | None, message: str) -> MonitorError:
        return MonitorError(f"{self.name}{f', line {line}' if line else ''}: {message}")


def parse_document(text: str | bytes, name: str) -> Document:
    document = Document(name)
    try:
        root = yaml.compose(text, Loader=yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "simple key" in str(error.context) else error.problem_mark
        advice = "Check the indentation, and quote a value that starts with @, * or {."
        line = mark.line + 1 if mark else None
        raise document.error(line, f"{error.problem}. {advice}") from None
    except yaml.YAMLError:
        raise document.error(None, "this is not UTF-8 text. Save it as UTF-8.") from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise document.error(root.start_mark.line + 1, "expected lines of the form `key: value`.")
    if root is not None:
        document.values = _value(root, (), document)
    return document


def _value(node: yaml.Node, path: KeyPath, document: Document) -> Any:
    document.lines.setdefault(path, node.start_mark.line + 1)
    if len(path) > _MAX_DEPTH:
        raise document.error(document.lines[path], "this is nested deeper than any setting.")
    if isinstance(node, yaml.ScalarNode):
        is_empty = not node.style and node.value in ("", "~", "null")
        return None if is_empty else node.value
    if isinstance(node, yaml.SequenceNode):
        return [_value(each, (*path, index), document) for index, each in enumerate(node.value)]
    values = {}
    for key_node, value_node in node.value:
        key, line = str(key_node.value), key_node.start_mark.line + 1
        if path not in _NAMED_BY_USER:
            key = key.lower().replace("-", "_")
        if key in values:
            first = document.lines[*path, key]
            raise document.error(line, f"`{key}` is already set on line {first}. Keep one.")
        document.lines[*path, key] = line
        values[key] = _value(value_node, (*path, key), document)
    return values
