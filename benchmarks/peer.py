"""What a lead would write today for a VoiceNet-format log; the yardstick of `speed.py`."""

import itertools
import json
import sys

import krippendorff
import pandas as pd
from sklearn.metrics import cohen_kappa_score

ITEM = ["file_name", "queried_emotion", "task_type"]
WINDOW = 100


def alpha(ratings, column):
    counts = ratings.groupby(["item", column]).size().unstack(fill_value=0)
    return krippendorff.alpha(value_counts=counts.to_numpy(), level_of_measurement="nominal")


def figures(path):
    log = pd.read_csv(path, engine="pyarrow")
    log["item"] = log.groupby(ITEM).ngroup()
    log = log.sort_values("created_at", kind="stable")
    log = log.drop_duplicates(["username", "item"], keep="last")
    log["present"] = (log["rating"] != "not_present").astype("int8")

    present = log.groupby(["username", "task_type"])["present"]
    rates = present.agg(n="size", rate="mean")
    rolling = present.rolling(WINDOW, min_periods=1).mean()
    rates["rolling_rate"] = rolling.groupby(level=[0, 1]).last()

    by_rater = {name: own.set_index("item")["present"] for name, own in log.groupby("username")}
    pairs = []
    for a, b in itertools.combinations(by_rater, 2):
        first, second = by_rater[a].align(by_rater[b], join="inner")
        if len(first):
            pairs.append({"a": a, "b": b, "kappa": cohen_kappa_score(first, second)})

    return {
        "ratings": len(log),
        "rates": rates.reset_index().to_dict("records"),
        "pairs": pairs,
        "alpha": alpha(log, "rating"),
        "alpha_present": alpha(log, "present"),
        "alpha_by_type": {name: alpha(part, "present") for name, part in log.groupby("task_type")},
        "alpha_by_category": {
            name: alpha(part, "present") for name, part in log.groupby("queried_emotion")
        },
    }


if __name__ == "__main__":
    json.dump(figures(sys.argv[1]), sys.stdout)
