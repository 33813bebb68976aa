"""A first rules.yaml: the commented defaults, with what is known of the log filled in."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from monitor.bundled import DEFAULT_RULES
from monitor.ratings import Scale
from monitor.scales import label_key, names_presence

_LISTS = ("item", "present", "absent", "scale")
_COMMENT_COLUMN = 26


def starter_rules(
    folder: Path, sources: Sequence[str], flags: Mapping[str, Any], scales: Sequence[Scale]
) -> str:
    values: dict[str, Any] = {"sources": [_from_folder(folder, Path(each)) for each in sources]}
    for key, value in flags.items():
        if key in _LISTS:
            value = [name.strip() for name in value.split(",")]
        values[key] = _from_folder(folder, value) if isinstance(value, Path) else value
    if "scale" not in flags:
        values = _label_lists(scales) | values
    text = DEFAULT_RULES.read_text(encoding="utf-8")
    for key, value in values.items():
        text = _with_value(text, key, value)
    return text


def _label_lists(scales: Sequence[Scale]) -> dict[str, list[str]]:
    """Written out, so that a stray label later is set aside rather than changing the scale."""
    pinned = [each for each in scales if not all(each.present or ()) and not names_presence(each)]
    meanings = {
        label_key(label): (label, is_present)
        for scale in pinned
        for label, is_present in zip(scale.labels, scale.present or (), strict=True)
    }
    # The lists apply to every question that uses one of their labels.
    others = {label_key(label) for each in scales if each not in pinned for label in each.labels}
    if not meanings or others & meanings.keys():
        return {}
    return {
        "present": [label for label, is_present in meanings.values() if is_present],
        "absent": [label for label, is_present in meanings.values() if not is_present],
    }


def _from_folder(folder: Path, path: Path) -> str:
    path, folder = path.expanduser(), folder.absolute()
    inside = path.absolute().is_relative_to(folder)
    return (path.absolute().relative_to(folder) if inside else path.absolute()).as_posix()


def _with_value(text: str, key: str, value: Any) -> str:
    setting = f"{key}: {json.dumps(value, ensure_ascii=False)}"

    def line(match: re.Match[str]) -> str:
        return f"{setting:<{_COMMENT_COLUMN - 1}} {match[1]}" if match[1] else setting

    return re.sub(rf"^{key}:[^#\n]*(#.*)?$", line, text, count=1, flags=re.MULTILINE)
