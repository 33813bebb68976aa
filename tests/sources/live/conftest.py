import os
from functools import partial

import pytest

from monitor.store.database import scratch_store
from tests.sources.live import real_servers
from tests.sources.platforms.stored import Stored


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def campaign():
    with scratch_store() as database:
        yield partial(Stored, database)


def installed(variable, what):
    if not os.environ.get(variable):
        pytest.skip(f"no real {what}: `source .ci/servers` installs one and sets {variable}")
    return os.environ[variable]


@pytest.fixture(scope="session")
def label_studio(tmp_path_factory):
    program = installed("TEST_LABEL_STUDIO", "Label Studio")
    with real_servers.label_studio(program, tmp_path_factory.mktemp("label-studio")) as address:
        yield address


@pytest.fixture(scope="session")
def postgres():
    with real_servers.postgres(installed("TEST_POSTGRES_BIN", "PostgreSQL"), "s3cret") as url:
        yield url
