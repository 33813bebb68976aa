"""What holds for each platform. A new one is enrolled by its entry in PLATFORMS."""

import copy
import json
import random

import pytest

from monitor.config import load_settings
from monitor.errors import MonitorError
from monitor.sources.platforms import PLATFORMS, Export, read_exports, recognise
from tests.sources.platforms.samples import WRITERS, Said, export, write

pytestmark = pytest.mark.parametrize("platform", PLATFORMS)

ANSWERS = [
    Said(1, 1, ["yes"]),
    Said(2, 1, ["no"]),
    Said(1, 2, ["no"]),
    Said(2, 2, ["no"]),
    Said(1, 3, ["yes"]),
    Said(2, 3, None),
]
ODD_VALUES = [
    *(None, True, 0, -1, 1e308, float("nan"), 10**40, "", " ", "\ud800", "\0", "[", "2026-13-45"),
    *([], [None], [[]], [{}], {}, {"": {}}, {"choices": 3}, [{"start": 1}], "x" * 5000),
]


def test_every_answer_is_counted_or_skipped(platform, read, tmp_path):
    stored = read(export(platform, ANSWERS, tmp_path))
    ledger = stored.ledger
    assert (ledger.ratings, ledger.raters, ledger.items) == (5, 2, 3)
    assert (ledger.skipped, ledger.superseded, ledger.rejected) == (1, 0, 0)
    assert [label for *_, label in stored.answers].count("yes") == 2
    assert stored.campaign.inferred[0].startswith(f"{platform}: ")


def test_a_multi_label_answer_is_a_question_for_each_label(platform, read, tmp_path):
    answers = [Said(1, 1, ["loud", "sad"]), Said(2, 1, ["sad"]), Said(2, 2, ["loud"])]
    labels = read(export(platform, [*answers, Said(1, 2, ["loud"])], tmp_path)).labels
    assert {(name.removeprefix("q: "), label): n for (name, label), n in labels.items()} == {
        ("loud", "present"): 3,
        ("loud", "absent"): 1,
        ("sad", "present"): 2,
        ("sad", "absent"): 2,
    }


def test_a_later_export_over_the_same_files_adds_and_corrects(platform, read, tmp_path):
    stored = read(export(platform, ANSWERS, tmp_path))
    later = [*ANSWERS[:3], Said(2, 2, ["maybe"]), *ANSWERS[4:], Said(2, 4, ["no"])]
    export(platform, later, tmp_path)
    assert stored.run().answers == read(tmp_path).answers
    assert (stored.ledger.ratings, stored.ledger.superseded) == (6, 0)


def test_a_question_that_does_not_exist_is_named(platform, read, tmp_path):
    assert (
        "no question 'mood'" in read(export(platform, ANSWERS, tmp_path), question="mood").failures
    )


def damaged(records, chance):
    """One value, anywhere in the records, replaced or removed."""
    records = copy.deepcopy(records)
    holder = chance.choice(records)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], list | dict) and chance.random() < 0.8):
            break
        holder = holder[key]
    if chance.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))
    return records


def test_damaged_records_give_text_rows_or_a_plain_error(platform, tmp_path):
    chance, settings, outcomes = random.Random(4), load_settings(), set()
    for _ in range(300):
        files = {name: damaged(each, chance) for name, each in WRITERS[platform](ANSWERS).items()}
        for records in files.values():
            recognise(records)
        exports = [Export(tmp_path / name, enumerate(each, 1)) for name, each in files.items()]
        try:
            sheets = read_exports(PLATFORMS[platform], exports, settings)
        except MonitorError as error:
            assert str(error).count("\n") <= 1
            continue
        for row in (row for sheet in sheets for row in sheet.rows):
            outcomes.add(row.problem is None)
            json.dumps(row.cells, ensure_ascii=False).encode()
            assert all(isinstance(cell, str | None) for cell in row.cells.values())
    assert outcomes == {True, False}


@pytest.mark.parametrize("seed", range(2))
def test_a_damaged_export_gives_a_result_or_a_plain_error(platform, cli, tmp_path, seed):
    chance = random.Random(seed)
    for name, records in WRITERS[platform](ANSWERS).items():
        write(tmp_path / "logs" / name, damaged(damaged(records, chance), chance))
    outcome = cli("check", "logs", "--json")
    if outcome.code == 2:
        assert 1 <= len(outcome.err.splitlines()) <= 2
    else:
        assert outcome.json["ratings"] >= 1
