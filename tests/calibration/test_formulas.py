import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.calibration.formulas import guarded, unguarded

awkward_text = st.text("'\" ;\t\r\n=+-@a1.", max_size=7)


@settings(max_examples=500)
@given(awkward_text)
def test_the_guard_can_be_undone(text):
    assert unguarded(guarded(text)) == text


@settings(max_examples=500)
@given(awkward_text)
def test_no_piece_of_a_guarded_cell_starts_a_formula(text):
    cell = guarded(text)
    if not re.fullmatch(r"[+-][\d.]+", cell):
        assert not cell.startswith(("\t", "\r"))
        assert not any(re.match(r'[ "]*[=+\-@]', part) for part in re.split(r"[;\t\r\n]", cell))


@pytest.mark.parametrize("text", ["-1", "+0.5", "a-b", "ann@example.org", "'quoted'", "00012", ""])
def test_ordinary_text_is_left_alone(text):
    assert guarded(text) == text
