import pytest

from monitor.reports.media import Item, media_url


@pytest.mark.parametrize(
    ("pattern", "value", "url"),
    [
        ("https://x.org/{file}", "a b#1?.mp3", "https://x.org/a%20b%231%3F.mp3"),
        ("https://x.org/{file}", "en/é.mp3", "https://x.org/en/%C3%A9.mp3"),
        ("clips/{file}", "a.wav", "clips/a.wav"),
        ("{file}", "https://x.org/a%20b.mp3?sig=1&t=2", "https://x.org/a%20b.mp3?sig=1&t=2"),
        ("{file}", 'https://x.org/"><b>', "https://x.org/%22%3E%3Cb%3E"),
    ],
)
def test_a_value_is_quoted_into_its_place(pattern, value, url):
    assert media_url(pattern, {"file": value}) == url


@pytest.mark.parametrize(
    "value",
    ["javascript:alert(1)", " JaVaScript:x", "data:text/html,x", "//x.org/a", "../secret", ""],
)
def test_only_web_addresses_and_paths_below_the_page_are_linked(value):
    assert media_url("{file}", {"file": value}) is None


@pytest.mark.parametrize(
    ("url", "player"),
    [("https://x.org/a.mp3?t=1", "audio"), ("a.mp4", "video"), ("a.html", None), (None, None)],
)
def test_clips_get_players(url, player):
    assert Item("a", url).player == player
