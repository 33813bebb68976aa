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
    return bool(_opening(content)) or content.path.suffix.lower() in (".jsonl", ".ndjson")


def is_json_lines(content: Content) -> bool:
    """Whether a record is a line. A lone line may be a whole document, and is read as one."""
    opening = _opening(content)
    if opening and opening[2].startswith(b"["):
        return False
    if content.path.name.lower().removesuffix(".gz").endswith(".json"):
        return bool(re.search(rb'\}\s*[\r\n]\{\s*"[^\r\n]*\}\s*([\r\n]|$)', _ascii_head(content)))
    return not re.match(rb"[^{]*\{\s*[\r\n]", _ascii_head(content))


def _opening(content: Content) -> re.Match[bytes] | None:
    return _OPENING.match(_ascii_head(content))


def _ascii_head(content: Content) -> bytes:
    return content.head[2:].replace(b"\0", b"") if content.is_utf16 else content.head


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
    text = _whole_text(content)
    is_array = text.lstrip().startswith("[")
    line, counted = 1, 0
    at = text.index("[") + 1 if is_array else 0
    try:
        while True:
            at = _BETWEEN_RECORDS.match(text, at).end()  # type: ignore[union-attr]
            if not is_array and at == len(text):
                return
            if is_array and text.startswith("]", at):
                if text[at + 1 :].strip():
                    raise json.JSONDecodeError("Text after the array", text, at + 1)
                return
            line, counted = line + text.count("\n", counted, at), at
            record, at = _DECODER.raw_decode(text, at)
            yield line, record
    except ValueError as error:
        raise MonitorError(
            f"{content.path} is not complete JSON ({error}). It may still be being written."
        ) from None
    except RecursionError:
        raise too_deep(f"{content.path}, line {line}: the record") from None


def _whole_text(content: Content) -> str:
    texts, size = [], 0
    for text in content.texts(longest=MAX_DOCUMENT_BYTES):
        texts.append(text)
        size += len(text)
        if size > MAX_DOCUMENT_BYTES:
            raise MonitorError(
                f"{content.path} is a JSON document of more than 1 GB, which is the limit. "
                "Save it as JSON Lines."
            )
    return "".join(texts)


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
