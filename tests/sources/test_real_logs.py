"""Other people's exports give the counts and alpha that pandas and krippendorff give."""

import json

import pytest

from tests.conftest import SHARED_DATA

_LISTED = SHARED_DATA / "expected.json"
EXPECTED = json.loads(_LISTED.read_text()) if _LISTED.exists() else []


@pytest.mark.parametrize("log", EXPECTED, ids=lambda log: log["name"])
def test_a_real_log_needs_only_its_listed_flags(cli, shared_data, log):
    found = cli("check", shared_data / log["name"], *log["flags"], "--json").json

    counts = ("ratings", "raters", "items")
    assert [found[name] for name in counts] == [log[name] for name in counts]
    assert found["rejected"] == 0
    if "alpha" in log:
        assert found["agreement"]["alpha"] == pytest.approx(log["alpha"], abs=1e-4)
