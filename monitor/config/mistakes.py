"""A validation error as one sentence, with its line and a suggestion."""

import re
from collections.abc import Iterator
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from monitor.config.document import Document, KeyPath
from monitor.config.settings import Settings
from monitor.config.values import Section
from monitor.errors import MonitorError, suggestion


def explain(error: ValidationError, document: Document) -> MonitorError:
    # A misspelt key also leaves the right one missing; the misspelling is the useful news.
    mistake = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    path = _typed_path(mistake["loc"])
    if mistake["type"] == "union_tag_invalid":
        path = (*path, "kind")
    prefixes = (path[:length] for length in range(len(path), 0, -1))
    line = next((document.lines[each] for each in prefixes if each in document.lines), None)
    where = ".".join(part for part in path if isinstance(part, str))
    return document.error(line, _sentence(mistake, where))


def _typed_path(location: KeyPath) -> KeyPath:
    """The keys as the user typed them, without the union tags that pydantic adds."""
    return (
        (*location[:2], *location[3:]) if location[:1] in (("rules",), ("sources",)) else location
    )


def _sentence(mistake: ErrorDetails, where: str) -> str:
    context = mistake.get("ctx", {})
    match mistake["type"]:
        case "extra_forbidden":
            typed = str(mistake["loc"][-1])
            return f"`{where}` is not a setting. {suggestion(typed, _keys_beside(mistake['loc']))}"
        case "missing":
            return f"`{where}` is missing."
        case "union_tag_invalid" if context["tag"] == "None":
            return f"`{where}` is missing. Name one, or use the name of a built-in rule."
        case "union_tag_invalid" | "literal_error":
            typed = str(context.get("tag", mistake["input"]))
            choices = re.findall(r"'([^']+)'", context.get("expected_tags") or context["expected"])
            return f"`{where}` cannot be {typed!r}. {suggestion(typed, choices)}"
        case "dict_type" | "model_type" | "model_attributes_type":
            return f"`{where}` should hold lines of the form `key: value`."
        case "tuple_type":
            return f"`{where}` should be a list, such as [a, b]."
        case _:
            problem = str(context.get("error", mistake["msg"])).replace("Input", "it", 1)
            ending = "" if problem.endswith((".", "?")) else "."
            return f"{f'`{where}`: ' if where else ''}{problem}{ending}"


def _keys_beside(location: KeyPath) -> list[str]:
    """The keys that are allowed where an unknown one stands."""
    sections: list[type[Section]] = [Settings]
    for part in location[:-1]:
        fields = [each.model_fields[str(part)] for each in sections if part in each.model_fields]
        nested = [section for field in fields for section in _sections_in(field.annotation)]
        sections = nested or [each for each in sections if _has_kind(each, part)] or sections
    return list(dict.fromkeys(key for section in sections for key in section.model_fields))


def _has_kind(section: type[Section], kind: str | int) -> bool:
    field = section.model_fields.get("kind")
    return field is not None and kind in get_args(field.annotation)


def _sections_in(annotation: Any) -> Iterator[type[Section]]:
    if (
        not get_args(annotation)
        and isinstance(annotation, type)
        and issubclass(annotation, Section)
    ):
        yield annotation
    for argument in get_args(annotation):
        yield from _sections_in(argument)
