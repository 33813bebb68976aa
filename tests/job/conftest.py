import csv
from datetime import timedelta
from itertools import count

import pytest
import yaml

from monitor.config import load_settings
from monitor.job.run import Job
from monitor.store.alerts import load_alerts
from monitor.store.database import open_store
from tests.alerts.samples import NOW
from tests.notify.fixtures import bot, heartbeat, mailbox, slack, webhook  # noqa: F401

HEADER = "rater,item,label,created_at\n"
TOO_HIGH = {"kind": "plain_rate", "above": "80%", "window": 20, "min_n": 20}


class Campaign:
    """A campaign's folder and clock. Its one rule fires when a rater nearly always says present."""

    def __init__(self, folder):
        self.folder, self.now = folder, NOW
        self.rules_file, self.log = folder / "rules.yaml", folder / "logs" / "log.csv"
        self.database = folder / "campaign.duckdb"
        self.log.parent.mkdir()
        self.log.write_text(HEADER)
        self._serial = count()
        self.configure()

    def configure(self, rules=(), **settings):
        off = dict.fromkeys(load_settings().rules, "off")
        usual = {"sources": ["logs"], "weekly_report": "off"}
        rules = off | {"too-high": TOO_HIGH} | dict(rules)
        self.rules_file.write_text(yaml.safe_dump(usual | settings | {"rules": rules}))

    def rate(self, rater, labels=("present", "absent") * 10):
        with self.log.open("a", newline="") as file:
            for label, serial in zip(labels, self._serial, strict=False):
                time = self.now + timedelta(seconds=serial)
                csv.writer(file, lineterminator="\n").writerow([rater, f"i{serial}", label, time])

    def go_wrong(self, *raters):
        for rater in raters:
            self.rate(rater, ["present"] * 20)

    def recover(self, rater):
        self.rate(rater, ["absent", "present"] * 30)

    def run(self, *, eager=True, **later):
        self.now += timedelta(**later)
        return Job(self.rules_file, lambda: self.now).run(eager=eager)

    @property
    def alerts(self):
        with open_store(self.database) as database:
            return load_alerts(database)

    def page(self, name):
        return (self.folder / "reports" / name).read_text(encoding="utf-8")


@pytest.fixture
def campaign(tmp_path):
    """With a healthy rater in its log, and not yet run."""
    campaign = Campaign(tmp_path)
    campaign.rate("bo")
    return campaign
