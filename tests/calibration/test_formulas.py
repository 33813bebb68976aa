import re

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.calibration.formulas import guard, unguarded

awkward_text = st.text("'\" ;\t\r\n=+-@a1.", max_size=7)


def guarded(text):
    [(cell,)] = duckdb.execute(f"SELECT {guard('$1')}", [text]).fetchall()
    return cell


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


@pytest.mark.parametrize("sign", "\uff1d\uff0b\uff0d\uff20")
def test_full_width_signs_are_guarded_too(sign):
    assert guarded(f"{sign}1;{sign}2") == f"'{sign}1;'{sign}2"


@pytest.mark.parametrize("text", ["-1", "+0.5", "a-b", "ann@example.org", "'quoted'", "00012", ""])
def test_ordinary_text_is_left_alone(text):
    assert guarded(text) == text
