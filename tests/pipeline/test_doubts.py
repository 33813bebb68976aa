"""What looks wrong with a log is said among the inferred lines."""

import pandas as pd
import pytest

import monitor

PADDED = [f"{number:05}" for number in range(100)]
BARE = [str(number) for number in range(100)]
OTHER = [f"x{number}" for number in range(100)]


def inferred(**items_by_rater):
    rows = [(rater, item, "yes") for rater, items in items_by_rater.items() for item in items]
    log = pd.DataFrame(rows, columns=["rater", "item", "label"])
    return " ".join(monitor.check(log).to_dict()["inferred"])


@pytest.mark.parametrize("items", [BARE, BARE * 2], ids=["once", "twice"])
def test_a_rater_whose_ids_lost_their_zeros_is_named(items):
    said = inferred(ann=PADDED, bob=items, cy=PADDED)
    assert "No item rated by bob was" in said
    assert "leading zeros" in said


UNREMARKABLE = {
    "all share": {"ann": PADDED, "bob": PADDED},
    "none share": {"ann": PADDED, "bob": BARE, "cy": OTHER},
    "sharing is rare": {"ann": PADDED, "bob": BARE, "cy": OTHER + PADDED[:5]},
    "a newcomer": {"ann": PADDED, "bob": BARE[:5], "cy": PADDED},
    "one item in common": {"ann": PADDED, "bob": BARE + PADDED[:1], "cy": PADDED},
}


@pytest.mark.parametrize("log", UNREMARKABLE.values(), ids=UNREMARKABLE)
def test_other_ways_to_share_out_items_raise_no_doubt(log):
    assert "leading zeros" not in inferred(**log)
