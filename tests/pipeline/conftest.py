import csv

import pytest

from monitor import pipeline
from monitor.config import load_settings
from monitor.results import Result
from monitor.store.database import open_store, transaction

HEADER = ("rater", "item", "task_type", "label", "created_at")


class StoredCampaign:
    """A folder of logs and the database that follows it, run by run."""

    def __init__(self, folder):
        self.logs = folder / "logs"
        self.logs.mkdir(parents=True)
        self.database = folder / "campaign.duckdb"
        self.keys = {}

    @property
    def settings(self):
        return load_settings(sources=[self.logs], database=self.database, **self.keys)

    def write(self, name, rows, header=HEADER):
        (self.logs / name).unlink(missing_ok=True)
        self.append(name, [header, *rows])

    def append(self, name, rows):
        with (self.logs / name).open("a", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)

    def run(self, *, thorough=False):
        with open_store(self.database, create=True) as database:
            intake = pipeline.collect(database, self.settings, thorough=thorough)
            assert intake.failures == ()
            with transaction(database):
                return pipeline.advance(database, intake, self.settings, thorough=thorough)

    def status(self):
        with open_store(self.database) as database:
            return Result.of(pipeline.read_campaign(database, self.settings, judge=False))

    def count(self, table):
        with open_store(self.database) as database:
            return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture(scope="session")
def new_campaign(tmp_path_factory):
    return lambda: StoredCampaign(tmp_path_factory.mktemp("campaign"))


@pytest.fixture
def campaign(new_campaign):
    return new_campaign()
