import pytest

from monitor.config import load_settings
from monitor.errors import MonitorError

SERVER = {"label_studio": "https://ls.example.org", "projects": 12}


def test_an_address_and_its_projects_have_one_spelling():
    typed = {"label_studio": "https://ls.example.org/studio/", "projects": [12, "12", 3]}
    [source] = load_settings(sources=[typed]).sources
    assert (source.label_studio, source.projects) == ("https://ls.example.org/studio", ("12", "3"))


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        (SERVER | {"label_studio": "ls.example.org"}, "such as https://"),
        (SERVER | {"label_studio": "https://me:s3cret@ls.example.org"}, "address alone"),
        (SERVER | {"label_studio": "https://ls.example.org?token=s3cret"}, "address alone"),
        (SERVER | {"label_studio": "https://ls.example.org:s3cret"}, "host or port"),
        (SERVER | {"projects": []}, "project's number"),
        (SERVER | {"projects": "../users"}, "project's number"),
        (SERVER | {"token_variable": "s3cret"}, "not its value"),
        ({"sql": "postgresql://me:s3cret@db.example.org/app"}, "MONITOR_SQL_URL"),
        ({"sql": "SELECT 1", "changed": "updated_at"}, "needs `id`"),
    ],
)
def test_a_mistake_is_explained_without_repeating_a_secret(source, remedy):
    with pytest.raises(MonitorError, match=remedy) as refusal:
        load_settings(sources=[source])
    assert "s3cret" not in str(refusal.value)
