"""What a stored campaign does when its logs or settings change."""

from pathlib import Path

import pytest

from monitor import MonitorError

ROWS = [
    ("r1", "a", "t", "present", "2026-03-01 10:00"),
    ("r1", "b", "t", "absent", "2026-03-01 10:01"),
    ("r2", "a", "t", "absent", "2026-03-01 10:02"),
]


def rates(campaign):
    return {row["rater"]: (row["n"], row["rate"]) for row in campaign.status().to_dict()["rates"]}


def ledger(campaign):
    return campaign.status().campaign.ledger


@pytest.fixture(autouse=True)
def first_run(campaign):
    campaign.write("log.csv", ROWS)
    assert campaign.run().new_ratings == 3


def test_loading_twice_changes_nothing(campaign):
    assert campaign.run().overview is None
    assert campaign.run(thorough=True).new_ratings == 0
    campaign.write("copy.csv", ROWS[::-1])
    assert campaign.run().new_ratings == 0
    assert (ledger(campaign).ratings, ledger(campaign).superseded) == (3, 0)


def test_a_later_answer_supersedes_and_the_earlier_is_kept(campaign):
    campaign.append("log.csv", [("r2", "a", "t", "present", "2026-03-02 09:00")])
    assert campaign.run().overview.ledger.superseded == 1
    assert rates(campaign)["r2"] == (1, 1.0)
    assert campaign.count("answers") == 4


def test_an_older_answer_that_arrives_late_does_not_supersede(campaign):
    campaign.write("late.csv", [("r2", "a", "t", "present", "2026-02-01 09:00")])
    campaign.run()
    assert rates(campaign)["r2"] == (1, 0.0)


def test_at_one_moment_the_label_that_sorts_last_stands(campaign):
    campaign.write("twin.csv", [("r1", "a", "t", "absent", "2026-03-01 10:00")])
    campaign.run()
    assert rates(campaign)["r1"] == (2, 0.5)
    assert "1 answer gave way" in campaign.status().campaign.inferred[-1]


def test_without_times_the_later_arrival_stands(new_campaign):
    untimed, header = new_campaign(), ("rater", "item", "label")
    untimed.write("z.csv", [("r1", "a", "present")], header)
    untimed.run()
    untimed.write("a.csv", [("r1", "a", "absent")], header)
    untimed.run()
    assert rates(untimed) == {"r1": (1, 0.0)}


def test_rows_that_a_file_loses_are_kept(campaign):
    campaign.write("log.csv", [("r3", "a", "t", "absent", "2026-03-02 10:00")])
    campaign.run(thorough=True)
    assert ledger(campaign).ratings == 4


def test_a_row_corrected_in_place_replaces_the_old_one(campaign):
    campaign.write("log.csv", [("r1", "a", "t", "absent", "2026-03-01 10:00"), *ROWS[1:]])
    campaign.run(thorough=True)
    assert rates(campaign)["r1"] == (2, 0.0)
    assert (ledger(campaign).superseded, campaign.count("withdrawn")) == (0, 1)


def test_a_bad_row_is_listed_until_it_is_mended(campaign):
    campaign.append("log.csv", [("", "c", "t", "present", "2026-03-01 11:00")])
    assert campaign.run().new_rejected == 1
    [rejection] = campaign.status().campaign.rejections
    assert (rejection.source, rejection.line) == (str(campaign.logs / "log.csv"), 5)
    campaign.write("log.csv", [*ROWS, ("r2", "c", "t", "present", "2026-03-01 11:00")])
    campaign.run()
    assert (ledger(campaign).ratings, ledger(campaign).rejected) == (4, 0)


def test_a_new_label_is_set_aside_until_it_is_declared(campaign):
    campaign.append("log.csv", [(f"r{n}", "z", "t", "absent", "2026-03-02 10:00") for n in (3, 4)])
    campaign.append("log.csv", [("r2", "b", "t", "unsure", "2026-03-02 10:00")])
    progress = campaign.run()
    assert (progress.new_ratings, progress.new_rejected) == (2, 1)
    assert rates(campaign)["r2"] == (1, 0.0)
    campaign.keys = {"present": ["present", "unsure"], "absent": ["absent"]}
    assert campaign.run().overview.ledger.rejected == 0
    assert rates(campaign)["r2"] == (2, 0.5)


def test_a_label_that_is_absent_only_by_omission_is_reported(campaign):
    campaign.keys = {"present": ["present"]}
    campaign.run()
    campaign.append("log.csv", [("r2", item, "t", "unsure", "2026-03-02 10:00") for item in "bc"])
    assert campaign.run().new_labels == ("unsure",)


def test_a_changed_mapping_reads_everything_again(campaign):
    campaign.keys = {"rater": "item", "item": ["rater"]}
    campaign.run()
    assert set(rates(campaign)) == {"a", "b"}
    campaign.keys = {}
    campaign.run()
    assert set(rates(campaign)) == {"r1", "r2"}


def test_ratings_that_are_read_again_are_not_new(campaign):
    campaign.append("log.csv", [("r3", "a", "t", "absent", "2026-03-02 10:00")])
    campaign.keys = {"timezone": "Asia/Tokyo"}
    assert campaign.run().new_ratings == 1


def rotate_away(campaign):
    campaign.write("log.csv", [("r3", "a", "t", "absent", "2026-03-02 10:00")])
    campaign.run()


def test_a_mapping_that_would_lose_ratings_is_refused_until_a_reload(campaign, cli):
    rotate_away(campaign)
    campaign.keys = {"timezone": "Asia/Tokyo"}
    with pytest.raises(MonitorError, match="`timezone` cannot be applied to 3 stored ratings"):
        campaign.run()
    assert ledger(campaign).ratings == 4
    Path("rules.yaml").write_text(f"database: {campaign.database}")
    assert cli("reload").code == 0
    assert campaign.run().overview.ledger.ratings == 1
    assert campaign.count("withdrawn") == 4
    assert campaign.run().overview is None


def test_a_mapping_that_changes_no_meaning_keeps_what_was_rotated_away(campaign):
    rotate_away(campaign)
    campaign.keys = {"rater": "rater", "date_order": "day-first"}
    assert campaign.run().overview.ledger.ratings == 4
    assert (ledger(campaign).superseded, campaign.count("withdrawn")) == (0, 0)


def test_a_misspelt_present_label_is_refused(campaign):
    campaign.keys = {"present": ["presnt"], "absent": ["absent"]}
    with pytest.raises(MonitorError, match="Did you mean 'present'"):
        campaign.run()


def test_a_correction_saved_without_seconds_still_replaces(campaign):
    campaign.write("log.csv", [*ROWS, ("r2", "b", "t", "present", "2026-03-01 10:03:41")])
    campaign.run()
    campaign.write("log.csv", [*ROWS, ("r2", "b", "t", "absent", "2026-03-01 10:03")])
    campaign.run()
    assert rates(campaign)["r2"] == (2, 0.0)
    assert ledger(campaign).superseded == 0


def test_a_mapping_that_reads_nothing_leaves_the_ratings_alone(campaign):
    campaign.keys = {"rater": "nobody"}
    with pytest.raises(MonitorError, match="nobody"):
        campaign.run()
    campaign.keys = {}
    assert ledger(campaign).ratings == 3


def test_a_mapping_waits_for_a_source_that_cannot_be_read(campaign):
    campaign.write("zoned.csv", [("r3", "a", "t", "absent", "2026-03-02T10:00:00Z")])
    campaign.run()
    (campaign.logs / "log.csv").write_text("rater,item\nr1,a\n")
    campaign.keys = {"timezone": "Asia/Tokyo"}
    with pytest.raises(MonitorError, match=r"`timezone` waits.*log\.csv"):
        campaign.run()
    campaign.write("log.csv", ROWS)
    campaign.run()
    assert (ledger(campaign).ratings, ledger(campaign).superseded) == (4, 0)


def test_a_new_rater_column_does_not_lose_what_was_rotated_away(campaign):
    campaign.write("log.csv", [("r3", item, "t", "absent", "2026-03-02 10:00") for item in "ab"])
    campaign.run()
    campaign.keys = {"rater": "task_type"}
    with pytest.raises(MonitorError, match="`rater` cannot be applied to 3 stored ratings"):
        campaign.run()


def test_a_file_that_comes_back_after_a_reload_counts_again(campaign, cli):
    campaign.write("more.csv", [("r3", "a", "t", "absent", "2026-03-02 10:00")])
    (campaign.logs / "log.csv").unlink()
    Path("rules.yaml").write_text(f"database: {campaign.database}")
    cli("reload")
    assert campaign.run().overview.ledger.ratings == 1
    campaign.write("log.csv", ROWS)
    assert campaign.run().overview.ledger.ratings == 4


def rename(campaign, *, is_rotation=False):
    (campaign.logs / "log.csv").rename(campaign.logs / "moved.csv")
    if is_rotation:
        campaign.write("log.csv", ROWS[-1:])
    assert campaign.run().new_ratings == 0


@pytest.mark.parametrize("is_rotation", [False, True])
def test_a_renamed_file_can_still_be_corrected(campaign, is_rotation):
    rename(campaign, is_rotation=is_rotation)
    campaign.write("moved.csv", [("r1", "a", "t", "absent", "2026-03-01 10:00"), *ROWS[1:]])
    campaign.run(thorough=True)
    assert (rates(campaign)["r1"], ledger(campaign).superseded) == ((2, 0.0), 0)


def test_the_bad_rows_of_a_renamed_file_count_once(campaign):
    campaign.append("log.csv", [("", "c", "t", "present", "2026-03-01 11:00")])
    campaign.run()
    rename(campaign)
    [rejection] = campaign.status().campaign.rejections
    assert rejection.source == str(campaign.logs / "moved.csv")
