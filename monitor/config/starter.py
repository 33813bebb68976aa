"""A first rules.yaml: the commented defaults, with what is known of the log filled in."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from monitor.bundled import DEFAULT_RULES
from monitor.ratings import Scale
from monitor.scales import names_presence

_LISTS = ("item", "present", "scale")
_COMMENT_COLUMN = 26


def starter_rules(
    folder: Path, sources: Sequence[str], flags: Mapping[str, Any], scales: Sequence[Scale]
) -> str:
    values: dict[str, Any] = {"sources": [_from_folder(folder, Path(each)) for each in sources]}
    for key, value in flags.items():
        if key in _LISTS:
            value = [name.strip() for name in value.split(",")]
        values[key] = _from_folder(folder, value) if isinstance(value, Path) else value
    if len(scales) == 1 and "scale" not in flags:
        values = _label_lists(scales[0]) | values
    text = DEFAULT_RULES.read_text(encoding="utf-8")
    for key, value in values.items():
        text = _with_value(text, key, value)
    return text


def _label_lists(scale: Scale) -> dict[str, list[str]]:
    """Written out, so that a stray label later is set aside rather than changing the scale."""
    if scale.present is None or all(scale.present) or names_presence(scale):
        return {}
    labelled = list(zip(scale.labels, scale.present, strict=True))
    return {
        "present": [label for label, is_present in labelled if is_present],
        "absent": [label for label, is_present in labelled if not is_present],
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
