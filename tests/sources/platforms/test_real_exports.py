"""Other teams' exports, whose right figures were computed with pandas and krippendorff."""

import json

import pytest

NAMES = ["label-studio.json", "label-studio.csv", "prodigy.jsonl", "potato"]


@pytest.mark.parametrize("name", NAMES)
def test_counts_and_alpha(cli, shared_data, name):
    entries = json.loads((shared_data / "expected.json").read_text())
    [expected] = [entry for entry in entries if entry["name"] == name]
    found = cli("check", shared_data / name, *expected["flags"], "--json").json
    for count in ("ratings", "raters", "items"):
        assert found[count] == expected[count]
    assert found["agreement"]["alpha"] == pytest.approx(expected["alpha"], abs=1e-4)


def test_a_csv_shows_the_same_six_questions_as_its_json(read, shared_data):
    labels = read(shared_data / "label-studio.json").labels
    assert len({question for question, _ in labels}) == 6
    assert read(shared_data / "label-studio.csv").labels == labels
