import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from json import loads
from os import environ
from pathlib import Path

import pytest
from hypothesis import settings

from monitor.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def no_real_channels(monkeypatch):
    """A developer's own webhook or token must never receive a test's messages."""
    for name in [name for name in environ if name.startswith("MONITOR_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the third-party annotation logs are not beside this checkout")
    return SHARED_DATA


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code in (0, 1), self.err
        return loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, no_real_channels):
    """Run `monitor ARGS...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MONITOR_TRACEBACK", "1")  # so that a crash never passes for a refusal

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["monitor", *map(str, arguments)])
        with (
            redirect_stdout(io.StringIO()) as out,
            redirect_stderr(io.StringIO()) as err,
            pytest.raises(SystemExit) as stop,
        ):
            main()
        return Outcome(stop.value.code or 0, out.getvalue(), err.getvalue())

    return run
