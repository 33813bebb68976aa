"""The same ratings give the same figures, however they arrive."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import monitor
from monitor.pipeline import folding
from monitor.simulate import Scenario, Shift, simulate

FIGURES = ("ratings", "raters", "items", "superseded", "skipped", "rates", "agreement")

answers = st.lists(
    st.tuples(
        st.sampled_from(["r1", "R1", "r2", "r3"]),
        st.sampled_from(["01", "1", "2", "3", "4"]),
        st.sampled_from(["likely", "unlikely"]),
        st.sampled_from(["present", "absent", "Present", ""]),
        st.integers(1, 6).map("2026-03-0{} 10:00:00".format),
    ),
    min_size=1,
    max_size=25,
    unique_by=lambda row: (row[0].lower(), row[1], row[3].lower(), row[4]),
)


def figures(result):
    document = result.to_dict()
    return {key: document[key] for key in FIGURES}


@settings(max_examples=12)
@given(answers, st.randoms(use_true_random=False))
def test_any_split_and_order_equals_one_look(new_campaign, rows, random):
    whole, pieces = new_campaign(), new_campaign()
    whole.write("log.csv", rows)
    waiting, files = random.sample(rows, len(rows)), {}
    while waiting:
        size, name = random.randint(1, 12), random.choice(["a.csv", "b.csv"])
        piece, waiting = waiting[:size], waiting[size:]
        if name in files and random.random() < 0.5:
            pieces.append(name, piece)
            files[name] += piece
        else:
            files[name] = piece + files.get(name, [])  # exported again, newest first
            pieces.write(name, files[name])
        progress = pieces.run()
    looked_at_once = monitor.check(whole.logs)
    assert figures(pieces.status()) == figures(looked_at_once)
    assert figures(monitor.check(pieces.logs)) == figures(looked_at_once)
    assert progress.overview.ledger == looked_at_once.campaign.ledger


@pytest.mark.parametrize("lateness", [0, 40, 900])
def test_resuming_from_checkpoints_finds_what_one_look_finds(campaign, monkeypatch, lateness):
    monkeypatch.setattr(folding, "LAG", 50)
    faults = (Shift(rater=1, by=0.35, start=150),)
    log = simulate(Scenario(items=500, faults=faults), seed=3).frame()
    random = np.random.default_rng(lateness)
    redone = log.sample(40, random_state=1).assign(label="absent")
    redone["created_at"] += np.timedelta64(20, "m")
    rows = sorted([*log.itertuples(index=False), *redone.itertuples(index=False)], key=_time)
    arrival = np.argsort(np.arange(len(rows)) + random.uniform(0, lateness, len(rows)))

    campaign.write("log.csv", [], header=log.columns)
    for piece in np.array_split(arrival, 7):
        campaign.append("log.csv", [rows[row] for row in piece])
        overview = campaign.run().overview

    looked_at_once = monitor.check(campaign.logs).campaign
    assert looked_at_once.findings
    assert campaign.count("checkpoints")
    assert overview.findings == looked_at_once.findings
    assert overview.verdicts == looked_at_once.verdicts
    assert overview.ledger == looked_at_once.ledger


def _time(row):
    return row.created_at
