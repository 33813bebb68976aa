"""JSON Lines and JSON documents, as numbered records."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from monitor.config.columns import Columns
from monitor.errors import MonitorError
from monitor.sources.names import familiarity, named_as
from monitor.sources.rows import Row, flatten, too_deep
from monitor.sources.text import Content

MAX_DOCUMENT_BYTES = 2**30
NOT_AN_OBJECT = "not a JSON object"

Records = Iterable[tuple[int, Any]]

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*(["}]|$)|\[\s*([\[{\]]|$))')


def is_json(content: Content) -> bool:
    is_named_so = content.path.suffix.lower() in (".jsonl", ".ndjson")
    return bool(_OPENING.match(content.head)) or is_named_so


def is_json_lines(content: Content) -> bool:
    """Whether a record is a line. A lone line may be a whole document, and is read as one."""
    opening = _OPENING.match(content.head)
    if opening and opening[2].startswith(b"["):
        return False
    if content.path.name.lower().removesuffix(".gz").endswith(".json"):
        return bool(re.search(rb'\}\s*[\r\n]\{\s*"[^\r\n]*\}\s*([\r\n]|$)', content.head))
    return not re.match(rb"[^{]*\{\s*[\r\n]", content.head)


def line_records(lines: Iterable[str], first_line: int, name: str) -> Iterator[tuple[int, Any]]:
    """The record on each line, or None where the line is not JSON."""
    for line, text in enumerate(lines, first_line):
        if text := text.strip().strip("\ufeff,"):
            try:
                yield line, _DECODER.decode(text)
            except ValueError:
                yield line, None
            except RecursionError:
                raise too_deep(f"{name}, line {line}: the record") from None


def document_records(content: Content) -> Iterator[tuple[int, Any]]:
    """The members of an array, or objects that follow one another."""
    texts = _document_texts(content)
    text = next(texts, "")  # enough for a reader who wants only the first records
    is_array = text.lstrip().startswith("[")
    line, counted = 1, 0
    at = text.index("[") + 1 if is_array else 0
    while True:
        at = _BETWEEN_RECORDS.match(text, at).end()  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, at), at
        if is_array and text.startswith("]", at):
            if text[at + 1 :].strip() or any(map(str.strip, texts)):
                raise _incomplete(content, f"Text after the array: line {line}")
            return
        try:
            record, at = _DECODER.raw_decode(text, at)
        except ValueError as error:
            if len(text) < len(whole := "".join([text, *texts])):
                text = whole
            elif is_array or at < len(text):
                raise _incomplete(content, str(error)) from None
            else:
                return
        except RecursionError:
            raise too_deep(f"{content.path}, line {line}: the record") from None
        else:
            yield line, record


def _document_texts(content: Content) -> Iterator[str]:
    size = 0
    for text in content.texts(ending=b",", longest=MAX_DOCUMENT_BYTES):
        size += len(text)
        if max(size, content.size) > MAX_DOCUMENT_BYTES:
            raise MonitorError(
                f"{content.path} is a JSON document of more than 1 GB, which is the limit. "
                "Save it as JSON Lines."
            )
        yield text


def _incomplete(content: Content, reason: str) -> MonitorError:
    return MonitorError(
        f"{content.path} is not complete JSON ({reason}). It may still be being written."
    )


def every_record(content: Content) -> Records:
    if is_json_lines(content):
        return line_records(content.lines(), 1, str(content.path))
    return document_records(content)


def first_records(content: Content) -> list[Any]:
    return [record for _, record in islice(every_record(content), 50)]


def flat_rows(records: Records, name: str, settings: Columns | None) -> Iterator[Row]:
    """A row for each record, or for each rating in a record that holds a list of them."""
    for line, record in records:
        if not isinstance(record, dict):
            yield Row(line, {}, problem=NOT_AN_OBJECT)
            continue
        try:
            key = _list_of_ratings(record, settings)
            if key is None:
                yield Row(line, flatten(record))
                continue
            shared = flatten({name: value for name, value in record.items() if name != key})
            for member in record[key]:
                if isinstance(member, dict):
                    yield Row(line, shared | flatten(member, f"{key}."))
                else:
                    yield Row(line, {}, problem=NOT_AN_OBJECT)
        except (MonitorError, RecursionError):
            raise too_deep(f"{name}, line {line}: the record") from None


def is_one_row(record: object, settings: Columns | None) -> bool:
    return isinstance(record, dict) and _list_of_ratings(record, settings) is None


def _list_of_ratings(record: dict[str, Any], settings: Columns | None) -> str | None:
    for key, value in record.items():
        if type(value) is list and value and isinstance(value[0], dict):
            if settings and settings.label:
                if settings.label.startswith(f"{key}."):
                    return key
            elif not named_as("label", record.keys() - {key}) and familiarity(value[0], None) > 1:
                return key
    return None
