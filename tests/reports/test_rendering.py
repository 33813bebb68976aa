import pytest

from monitor.errors import MonitorError
from monitor.reports import report_page
from tests.reports.builders import NOW, answers, text_of


@pytest.fixture
def page(read, tmp_path):
    campaign = read(answers("<ann>", "01"), templates=tmp_path)
    return lambda: report_page(campaign, now=NOW)


def test_a_users_file_replaces_one_part_and_is_escaped_too(page, tmp_path):
    assert "Pace and throughput" in page()
    (tmp_path / "report").mkdir()
    (tmp_path / "report/pace.html").write_text("Ours: {{ team.raters[0].name }}")
    assert "Ours: &lt;ann&gt;" in page()
    assert "Pace and throughput" not in page()
    assert "<ann>" in text_of(page(), "raters")


def test_custom_css_is_added_to_the_built_in_styles(page, tmp_path):
    (tmp_path / "custom.css").write_text("h1 { color: teal }")
    assert page().index(".verdict {") < page().index("h1 { color: teal }")


@pytest.mark.parametrize(
    ("text", "message"),
    [("\n{% if %}", r"report\.html, line 2"), ("{{ nonsense }}", "'nonsense' is undefined")],
)
def test_a_mistake_in_a_template_is_a_plain_error(page, tmp_path, text, message):
    (tmp_path / "report.html").write_text(text)
    with pytest.raises(MonitorError, match=message):
        page()


def test_a_missing_folder_is_an_error_rather_than_ignored(page, tmp_path):
    tmp_path.rmdir()
    with pytest.raises(MonitorError, match="does not exist"):
        page()
