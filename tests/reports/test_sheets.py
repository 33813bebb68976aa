import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.reports import rater_sheets
from monitor.reports.anonymity import Names
from monitor.reports.sheets import sheet_file_name
from tests.reports.builders import NOW, answers, finding, ruled, text_of

NAMES = ("Ann Lee", "bobby", "cyrus")


def sheets(campaign):
    pages = dict(rater_sheets(campaign, now=NOW))
    return {each.rater: pages[sheet_file_name(each.rater)] for each in campaign.verdicts}


def test_a_sheet_never_names_a_colleague(read):
    logs = [
        answers(name, labels, task_type=["by cyrus", "other"] * 3)
        for name, labels in zip(NAMES, ["111111", "000000", "000011"], strict=True)
    ]
    for log in logs:
        log.loc[1, "item"] = "ann_lee_07.wav"
        log.loc[3, "item"] = "BOBBY 2.wav"
    findings = [
        finding("Ann Lee", summary="Ann Lee differs from bobby.", task_types=("by cyrus",)),
        finding("bobby", "cyrus", kind="copying"),
    ]
    campaign = ruled(read(*logs, media_url="https://example.org/{item}"), *findings)
    for reader, page in sheets(campaign).items():
        assert [word for word in ("lee", "bobby", "cyrus") if word in page.lower()] == [
            reader.split()[-1].lower()
        ]


def test_a_sheet_sets_the_rater_against_the_panel_and_lists_outvoted_answers(read):
    campaign = read(answers("ann", "1110"), answers("bob", "0100"), answers("cy", "0110"))
    page = sheets(ruled(campaign, finding("ann")))["ann"]
    assert "further from the panel" in text_of(page, "verdict")
    assert "All ratings 4 75% (30% to 95%) 38%" in text_of(page, "rates-1")
    assert text_of(page, "revisit-1").endswith(
        "unclear. clip0 You: present 2 of 2 colleagues: absent"
    )


def test_both_of_a_pair_who_differ_get_the_item(read):
    pages = sheets(read(answers("ann", "10"), answers("bob", "00")))
    assert "clip0 You: present 1 of 1 colleague: absent" in text_of(pages["ann"])
    assert "clip0 You: absent 1 of 1 colleague: present" in text_of(pages["bob"])


def test_the_colleagues_answer_is_in_the_logs_own_words(read):
    logs = [
        answers("ann", "1").assign(label="toxisch"),
        answers("bob", "0").assign(label="harmlos"),
    ]
    pages = sheets(read(*logs, present=["toxisch"]))
    assert "You: toxisch 1 of 1 colleague: harmlos" in text_of(pages["ann"])
    assert "You: harmlos 1 of 1 colleague: toxisch" in text_of(pages["bob"])


def test_both_sides_of_an_even_split_get_the_item(read):
    pages = sheets(read(*map(answers, ["ann", "bob", "cy", "di"], "1100")))
    assert all("2 of 3 colleagues" in text_of(page) for page in pages.values())


def test_an_unjudged_rater_is_not_told_that_all_is_well(read):
    pages = sheets(ruled(read(answers("ann", "10"), answers("bob", "10")), unjudged=["bob"]))
    assert "Nothing stands out" in pages["ann"]
    assert "Not enough evidence yet" in pages["bob"]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ANN-LEE_07.wav", "…_07.wav"),
        ("annlee07", "…07"),
        ("takeByLee", "takeBy…"),
        ("zoe_1 zoe\N{COMBINING DIAERESIS}_2", "…_1 …_2"),
        ("dmitri3.wav", "…3.wav"),
        ("王伟录音01", "…录音01"),
        ("annual 7", "annual 7"),
        ("bob and Cy", "bob and …"),
        ("Bob Ray's", "Bob Ray's"),
    ],
)
def test_names_are_hidden_as_whole_words_however_they_are_written(text, shown):
    names = Names(["Ann Lee", "Bob Ray", "Bob Fox", "cy", "7", "Zoë", "dmitri@example.org", "王伟"])
    assert names.hidden(text, reader="Bob Ray") == shown


@given(st.sets(st.text() | st.sampled_from(["Ann", "ann", "../ann", "a/b", "a-b", "CON"])))
def test_every_rater_gets_a_safe_file_name_of_their_own(raters):
    names = {sheet_file_name(rater).casefold() for rater in raters}
    assert len(names) == len(raters)
    assert all(name.isascii() and len(name) < 80 and not set(name) & set("/\\: ") for name in names)
