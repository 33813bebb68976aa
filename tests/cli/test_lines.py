import pytest

from monitor.cli.lines import print_line
from monitor.cli.terminal import say

pytestmark = pytest.mark.parametrize("show", [print_line, say])


@pytest.mark.parametrize("code", "\x1b\x07\r\x9b\u2028\u202e\u2066", ids=ascii)
def test_what_a_terminal_would_obey_is_marked(capsys, show, code):
    show(f"a{code}b")
    assert capsys.readouterr().out == "a\N{REPLACEMENT CHARACTER}b\n"


@pytest.mark.parametrize("text", ["山田\u3000花子", "a\u200cb", "a\xa0b", "two\nlines"], ids=ascii)
def test_names_in_any_script_are_printed_as_they_are_spelt(capsys, show, text):
    show(text)
    assert capsys.readouterr().out == f"{text}\n"
