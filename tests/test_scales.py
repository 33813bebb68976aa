import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.scales import KNOWN_SCALES, infer_scale, label_key, name_key


def scale_of(*labels, **declared):
    return infer_scale(dict.fromkeys(labels, 10), **declared)


def present_labels(scale):
    return [label for label, is_in in zip(scale.labels, scale.present, strict=True) if is_in]


def test_voicenet_labels_are_ordered_by_meaning():
    scale = scale_of("strongly_present", "not_present", "weakly_present")
    assert scale.labels == ("not_present", "weakly_present", "strongly_present")
    assert scale.ordinal
    assert present_labels(scale) == ["weakly_present", "strongly_present"]


@pytest.mark.parametrize(
    ("absent", "present"),
    [
        ("No", "Yes"),
        ("FALSE", "TRUE"),
        ("0", "1"),
        ("Not hateful", "Hateful"),
        ("non-toxic", "toxic"),
    ],
)
def test_ordinary_binary_labels_need_no_flag(absent, present):
    assert present_labels(scale_of(present, absent)) == [present]


def test_the_alphabet_gives_no_order():
    scale = scale_of("calm", "angry", "bored")
    assert not scale.ordinal
    assert scale.present is None


def test_numbers_are_ordered_by_value_with_unused_steps_filled():
    assert scale_of("10", "7", "9").labels == ("7", "8", "9", "10")
    assert scale_of("1", "-1", "0").values == (-1, 0, 1)


def test_numbered_steps_are_ordered_by_their_numbers():
    assert scale_of("10 (best)", "2", "1 - Bad").labels == ("1 - Bad", "2", "10 (best)")
    assert not scale_of("3d", "2d", "1-2 people").ordinal


def test_a_rare_odd_label_among_presence_labels_is_unknown():
    scale = infer_scale({"present": 50, "absent": 50, "presnt": 1, "**present**": 1})
    assert scale.labels == ("absent", "present")


AGREEMENT = ("Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree")


@pytest.mark.parametrize(
    ("labels", "slip"),
    [
        (tuple("12345"), "4?"),
        (tuple("12345"), "44"),
        (tuple("12345"), "can't tell"),
        (("0", "50", "100"), "5O"),
        (AGREEMENT, "Agre"),
        (AGREEMENT, "Agree?"),
        (("1 - Bad", "2 - Fair", "3 - Good"), "3 - Goof"),
        (("no", "yes"), "yse"),
    ],
)
def test_a_rare_slip_leaves_the_scale_as_it_was(labels, slip):
    counts = dict.fromkeys(labels, 200) | {labels[0]: 2}
    assert infer_scale(counts | {slip: 1}) == infer_scale(counts)
    assert infer_scale(counts).labels == labels
    assert slip in infer_scale(counts | {slip: 40}).labels


@pytest.mark.parametrize(
    ("usual", "rare"),
    [
        (["low", "medium", "high"], ["critical"]),
        (["yes", "no"], ["unsure"]),
        (["cat", "dog"], ["cot"]),
        (["7", "8", "9"], ["1"]),
        (["0", "1", "2"], ["14", "35"]),
    ],
)
def test_a_rare_label_that_may_be_meant_is_kept(usual, rare):
    assert set(rare) <= set(infer_scale(dict.fromkeys(usual, 200) | dict.fromkeys(rare, 1)).labels)


def test_a_comma_is_decimal_unless_it_may_part_ticked_numbers():
    assert scale_of("2", "0,5", "1,25", "0,1").values == (0.1, 0.5, 1.25, 2)
    assert scale_of("1", "3", "1,3", "1,5").values is None


def test_a_third_answer_beside_yes_and_no_is_not_counted_as_absent():
    scale = scale_of("yes", "no", "unsure")
    assert "unsure" in scale.labels
    assert scale.present is None


def test_declared_lists_close_the_scale():
    scale = scale_of("cat", "dog", "bird", present=["Cat"], absent=["dog"])
    assert scale.labels == ("cat", "dog")
    assert present_labels(scale) == ["cat"]


def test_a_declared_order_wins():
    scale = scale_of("a", "b", order=["c", "b", "a"], present=["a"])
    assert (scale.labels, scale.ordinal) == (("c", "b", "a"), True)
    assert present_labels(scale) == ["a"]


def test_spellings_that_spreadsheets_produce_share_a_key():
    assert label_key("1.0") == label_key("1") != label_key("1.5")
    assert label_key("Not Present") == label_key("not_present.")
    assert name_key("Zoe\N{COMBINING DIAERESIS}  B") == name_key("zoë b")


@given(st.sampled_from(KNOWN_SCALES).flatmap(lambda known: st.permutations(known.levels)))
def test_the_order_of_arrival_does_not_change_a_scale(labels):
    assert scale_of(*labels) == scale_of(*sorted(labels))
