"""A load that is coded and sorted in pieces equals one that is done at once."""

import pandas as pd
import pytest

import monitor
from monitor.simulate import Scenario, Shift, simulate
from monitor.store import answers, coding


@pytest.mark.parametrize("files", [1, 2])
def test_pieces_change_nothing(tmp_path, monkeypatch, files):
    log = simulate(Scenario(items=600, faults=(Shift(rater=0, by=0.3),)), seed=5).frame()
    log = pd.concat([log, log[:50].assign(label="absent")]).sample(frac=1, random_state=0)
    for index in range(files):
        log[index::files].to_csv(tmp_path / f"{index}.csv", index=False)
    at_once = monitor.check(tmp_path).to_dict()
    monkeypatch.setattr(coding, "BATCH_ROWS", 700)
    monkeypatch.setattr(answers, "ROWS_SORTED_AT_ONCE", 700)
    assert at_once["alerts"]
    assert monitor.check(tmp_path).to_dict() == at_once
