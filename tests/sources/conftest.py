import pytest

from monitor.sources import opening
from monitor.store.database import scratch_store
from tests.sources.logs import Follower, Look


@pytest.fixture(scope="session")
def staging_store():
    with scratch_store() as database:
        yield database


@pytest.fixture
def look(staging_store, tmp_path):
    """Stage a path, a DataFrame, or text or bytes saved under `name`."""

    def stage(source, name="log.csv", **settings):
        if isinstance(source, str | bytes):
            content, source = source, tmp_path / name
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        return Look(staging_store, source, **settings)

    return stage


@pytest.fixture
def follow(tmp_path):
    """Follow a source as the scheduled job does, into a real store."""
    with scratch_store() as database:
        yield lambda source=tmp_path, **settings: Follower(database, source, **settings)


@pytest.fixture(params=["by Python", "in place"])
def either_reader(request, monkeypatch):
    """Large files are read by DuckDB. Here small ones are too, so that both readers are tested."""
    if request.param == "in place":
        monkeypatch.setattr(opening, "IN_PLACE_BYTES", 0)
