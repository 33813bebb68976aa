"""Without times, a file that repeats another is a copy, and a single answer is a new one."""

import pytest

import monitor

HEADER = ("rater", "item", "label")
WEEK = [("r1", item, "present") for item in range(30)]
NEXT_WEEK = [("r1", item, "absent") for item in range(30, 50)]


def counts(result):
    return result.campaign.ledger.ratings, result.campaign.ledger.superseded


@pytest.fixture(autouse=True)
def first_week(campaign):
    campaign.write("log.csv", WEEK, HEADER)
    campaign.run()


def test_a_rotated_file_brings_nothing_new(campaign):
    (campaign.logs / "log.csv").rename(campaign.logs / "log.csv.1")
    campaign.write("log.csv", NEXT_WEEK, HEADER)
    assert campaign.run().new_ratings == 20
    assert counts(campaign.status()) == counts(monitor.check(campaign.logs)) == (50, 0)


def test_a_later_export_brings_its_news_and_its_corrections(campaign):
    campaign.write("more.csv", [*NEXT_WEEK, *WEEK[1:], ("r1", 0, "absent")], HEADER)
    assert campaign.run().new_ratings == 21
    assert counts(campaign.status()) == counts(monitor.check(campaign.logs)) == (50, 1)
    assert campaign.status().rates["present"].tolist() == [29]


def test_a_second_round_on_the_same_items_counts_as_answering_again(campaign):
    campaign.write("round2.csv", [*WEEK[:10], ("r1", 10, "absent")], HEADER)
    assert campaign.run().new_ratings == 11
    assert counts(campaign.status()) == counts(monitor.check(campaign.logs)) == (30, 11)


def test_a_renamed_file_can_grow_by_an_answer_that_it_gave_before(campaign):
    campaign.append("log.csv", [("r1", 0, "absent")])
    campaign.run()
    (campaign.logs / "log.csv").rename(campaign.logs / "moved.csv")
    campaign.run()
    campaign.append("moved.csv", [("r1", 0, "present")])
    assert campaign.run().new_ratings == 1
    assert campaign.status().rates["present"].tolist() == [30]
