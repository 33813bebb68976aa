import krippendorff
import pytest

import monitor


def test_alpha_and_unanimity_part_on_a_rare_category(log_of):
    kinds = {
        "rare": ["---"] * 34 + ["+--", "-+-", "--+"] * 2,
        "clear": ["+++", "---"] * 18 + ["++-"] * 4,
        "chance": ["++-", "+-+", "-+-", "--+", "+++"] * 8,
        "new": ["+++"] * 3,
    }
    items = [each for some in kinds.values() for each in some]
    log = log_of(items, emotion=[name for name, some in kinds.items() for _ in some])
    audit = monitor.audit(log, category="emotion")
    found = {each["name"]: each for each in audit.to_dict()["masks"]["categories"]}
    assert {
        name: (each["masked"], each["masked_by_unanimity"]) for name, each in found.items()
    } == {
        "rare": (True, False),
        "clear": (False, False),
        "chance": (True, True),
        "new": (None, None),
    }
    rare = [[float(item[rater] == "+") for item in kinds["rare"]] for rater in range(3)]
    assert found["rare"]["alpha"] == pytest.approx(krippendorff.alpha(rare), abs=1e-6)
    assert (found["rare"]["unanimity"], found["rare"]["prevalence"]) == (0.85, 0.05)
    assert "would instead keep rare." in audit.headlines[-1]


def test_the_category_is_found_in_the_items_key(voicenet_audit):
    assert voicenet_audit.to_dict()["masks"]["column"] == "queried_emotion"
    assert len(voicenet_audit.categories) == 40


def test_a_pattern_derives_a_column_and_keeps_the_items_that_it_misses(log_of):
    log = log_of(["++", "--"] * 6, path=["cc_1.wav", "nc_2.wav", "other"] * 4)
    audit = monitor.audit(log, derived={"licence": {"column": "path", "pattern": "^(..)_"}})
    assert audit.breakdowns.set_index("name")["items"].to_dict() == {"(none)": 4, "cc": 4, "nc": 4}
