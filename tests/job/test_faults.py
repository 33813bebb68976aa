from benchmarks.faults import experiment


def test_kill_9_changes_nothing_and_repeats_only_a_message_in_flight(tmp_path):
    tally = experiment(kills=8, seed=2, folder=tmp_path)
    assert tally.kills.total() == 8
    assert tally.alerts > 0
    assert tally.differences == []
    assert set(tally.duplicates) <= {"send", "record"}
