"""Damaged files give ratings or a plain error. FUZZ_ROUNDS sets the length of the run."""

import gzip
import json
import os
import random
from contextlib import suppress

import duckdb
import pytest

from monitor.errors import MonitorError
from monitor.sources import opening
from tests.sources.logs import (
    HEADER,
    ROWS,
    as_csv,
    as_json_lines,
    as_records,
    workbook_parts,
    zipped,
)
from tests.sources.platforms.samples import WRITERS, Said, export

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 100))
SPLINTERS = [
    *(bytes([byte]) for byte in b",;\t\"'\n\r\0\\{}[]:# \xff\xe9"),
    *(b'""', b"\r\n", b"null", b"1e999", b"-1", b"9" * 30, b"\\ud800", b"\xef\xbb\xbf", b"label"),
]


def damaged(data, chance, start=0):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at, source = chance.randint(start, len(data)), chance.randint(0, len(data))
        splinter = chance.choice([b"", data[source : source + 30], *chance.sample(SPLINTERS, 4)])
        data[at : at + chance.choice([0, 0, 1, 8])] = splinter
    return bytes(data)


def parquet(folder):
    rows = ", ".join(map(str, ROWS))
    query = f"COPY (FROM (VALUES {rows}) t({', '.join(HEADER)})) TO '{folder}/seed.parquet'"
    duckdb.connect().execute(query)
    return (folder / "seed.parquet").read_bytes()


def test_any_damage_gives_a_result_or_a_plain_error(look, tmp_path):
    said = [Said(1, 7, ["yes"]), Said(2, 7, ["no"])]
    exports = [export(name, said, tmp_path / name) for name in WRITERS]
    paths = [
        path for each in exports for path in [each, *sorted(each.rglob("*"))] if path.is_file()
    ]
    seeds = [(path.name, path.read_bytes()) for path in paths] + [
        ("log.csv", as_csv().encode()),
        ("log.txt", as_csv(delimiter="\t").encode("utf-16")),
        ("log.csv.gz", gzip.compress(as_csv().encode(), mtime=0)),
        (
            "log.jsonl",
            as_json_lines([each | {"label": ["a", "b"]} for each in as_records()]).encode(),
        ),
        ("log.json", json.dumps(as_records(), indent=1).encode()),
        ("log.parquet", parquet(tmp_path)),
        ("log.xlsx", None),
    ]
    parts, outcomes = workbook_parts(Log=[HEADER, *ROWS]), set()
    for number in range(ROUNDS):
        chance, (name, data) = random.Random(number), seeds[number % len(seeds)]
        if data is None:
            part = chance.choice(list(parts))
            data = zipped(parts | {part: damaged(parts[part].encode(), chance)})
        else:
            data = damaged(data, chance)
        with suppress(MonitorError):
            staged = look(data, name)
            outcomes.add(bool(staged.failure))
            assert not staged.failure or (name in staged.failure and not staged.rows), number
            assert staged.failure.count("\n") < 2, number
    assert outcomes == {True, False}


@pytest.mark.parametrize("name", ["log.csv", "log.jsonl"])
def test_duckdb_and_python_read_a_damaged_file_alike(look, monkeypatch, name):
    data = (as_csv(ROWS * 2) if name == "log.csv" else as_json_lines() * 2).encode()
    for number in range(ROUNDS // 5):
        broken, readings = damaged(data, random.Random(number), start=len(data) // 2), []
        if name == "log.jsonl":
            broken = broken.replace(b"\r", b"")  # Python takes a lone one for a line end.
        for least_bytes in (0, len(broken)):
            monkeypatch.setattr(opening, "IN_PLACE_BYTES", least_bytes)
            staged = look(broken, name)
            readings.append(staged.failure or (staged.ratings, staged.rejected))
        assert readings[0] == readings[1], broken
