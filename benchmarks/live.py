"""A simulated campaign whose log grows while the job runs, for faults.py and soak.py."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import yaml

from monitor.job.outcome import Outcome
from monitor.job.run import Job
from monitor.notify import secrets
from tests.notify.servers import SECRET, WebServer, web_server


def set_up(folder: Path, **settings: str) -> None:
    folder.mkdir()
    (folder / "rules.yaml").write_text(yaml.safe_dump({"sources": ["log.csv"], **settings}))


def append(folder: Path, rows: pd.DataFrame) -> None:
    log = folder / "log.csv"
    rows.to_csv(log, mode="a", header=not log.exists(), index=False)


def run_at(folder: Path, now: datetime) -> Outcome:
    outcome = Job(folder / "rules.yaml", lambda: now).run()
    if outcome.problems:
        raise RuntimeError(f"The run at {now} had problems: {outcome.problems}")
    return outcome


@contextmanager
def receiver() -> Iterator[WebServer]:
    """A JSON webhook on loopback as the only channel, whatever the shell has set."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("MONITOR_")}
    with web_server() as server:
        ours = {secrets.WEBHOOK_URL: f"{server.url}/{SECRET}"}
        with patch.dict(os.environ, others | ours, clear=True):
            yield server
