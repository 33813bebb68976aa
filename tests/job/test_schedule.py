"""`monitor run` as a real process, fed while it runs."""

import re
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from monitor.simulate import Guessing, Scenario, simulate
from tests.notify.servers import HANG, Reply


class Running(subprocess.Popen):
    def wait_for(self, words):
        for line in self.stdout:
            if words in line:
                return
        pytest.fail(f"It ended without saying {words!r}")


def set_schedule(schedule):
    rules = Path("rules.yaml")
    rules.write_text(re.sub(r"(?m)^schedule:.*", f"schedule: {schedule}", rules.read_text()))


@contextmanager
def running(schedule):
    set_schedule(schedule)
    command = [sys.executable, "-m", "monitor", "run"]
    with Running(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        deadline = threading.Timer(180, process.kill)
        deadline.start()
        try:
            yield process
        finally:
            deadline.cancel()
            process.kill()


@pytest.fixture
def noisy_on_anchors(cli):
    scenario = Scenario(raters=2, items=300, anchors=300, faults=(Guessing(rater=1),))
    simulate(scenario, seed=1).frame().to_csv("log.csv", index=False)
    assert cli("init", "log.csv").code == 0


def test_the_voicenet_log_in_pieces_posts_each_alert_once(cli, slack, shared_data):
    header, *rows = (shared_data / "voicenet-opening.csv").read_text().splitlines(keepends=True)
    rows.sort(key=lambda row: row.rpartition(",")[2])
    Path("logs").mkdir()
    Path("logs/opening.csv").write_text(header + "".join(rows[:300]))
    assert cli("init", "logs").code == 0
    with running("1s") as monitor:
        for stored in (300, 600):
            monitor.wait_for(f"{stored} in all")
            with Path("logs/opening.csv").open("a") as log:
                log.write("".join(rows[stored : stored + 300]))
        monitor.wait_for("900 in all")
        Path("logs/later.csv").symlink_to(shared_data / "voicenet-later.csv")
        monitor.wait_for("587 new ratings")
        posted = list(slack.posts)
        monitor.wait_for("No new ratings")
        monitor.terminate()
        assert monitor.wait() == 0
    assert slack.posts == posted
    assert 1 <= len(posted) <= 8
    stored, afresh = cli("status", "--json").json, cli("check", "--json").json
    for figure in ("ratings", "rates", "agreement"):
        assert stored[figure] == afresh[figure]
    assert any("user_1" in alert["raters"] for alert in stored["alerts"])
    for alert in stored["alerts"]:
        assert sum(f"{alert['rule']} {alert['id']}" in str(post) for post in posted) == 1


def test_low_kappa_on_anchors_is_retried_to_slack_and_put_on_the_page(cli, slack, noisy_on_anchors):
    slack.trouble = Reply(503)
    with running("1h") as monitor:
        monitor.wait_for("not yet delivered")
        slack.trouble = None
        set_schedule("1s")
        monitor.wait_for("to slack.")
        for _ in range(3):  # nothing is left to retry, so these runs follow the new schedule
            monitor.wait_for("No new ratings")
    [alert] = [
        each for each in cli("status", "--json").json["alerts"] if each["kind"] == "agreement"
    ]
    assert "kappa" in alert["summary"]
    assert alert["id"] in str(slack.posts)
    assert alert["id"] in Path("reports/alerts.html").read_text()


def test_commands_work_during_a_run_and_sigterm_lets_it_finish(cli, slack, noisy_on_anchors):
    slack.trouble = HANG
    with running("1s") as monitor:
        while not slack.attempts and monitor.poll() is None:
            time.sleep(0.02)
        monitor.send_signal(signal.SIGTERM)
        for command in ("ack --all", "silence rater_0", "note Coached", "backup copy.duckdb"):
            assert cli(*command.split()).code == 0
        slack.trouble = None
        slack.released.set()
        assert cli("report").code == 0
        assert monitor.wait() == 0
        assert "in all" in monitor.stdout.read()
    assert {alert["state"] for alert in cli("status", "--json").json["alerts"]} == {"acknowledged"}
