"""Kill the job at random points, and compare what survives with an undisturbed campaign.

    python -m benchmarks.faults --kills 200

Each piece of a simulated log is run once in the calm campaign. In the other, runs are sent SIGKILL
until one is allowed to finish. A kill is aimed at a stage, since sending is a small part of a run's
time, and falls at a uniformly random point of it.
"""

import argparse
import multiprocessing
import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.live import append, receiver, run_at, set_up
from monitor import pipeline
from monitor.config import load_settings
from monitor.job import steps, weekly
from monitor.job.courier import Courier
from monitor.notify.channels import Channel
from monitor.results import Result
from monitor.simulate import Scenario, Shift, simulate
from monitor.simulate.scenario import FIRST_MORNING
from monitor.store.alerts import load_alerts
from monitor.store.database import open_store
from tests.notify.servers import WebServer

# Each stage lasts until the next one begins.
STAGES = {
    "load": (steps, "take_in"),
    "evaluate": (pipeline, "advance"),
    "queue and commit": (steps, "review"),
    "write pages": (steps, "write_pages"),
    "send": (Channel, "attempt"),
    "record": (Courier, "_record_receipt"),
    "weekly report": (weekly, "report_week"),
}
KILLS_PER_PIECE = 6
BETWEEN_PIECES = timedelta(days=1)
FAULTS = (
    Shift(rater=0, by=0.4, end=350),
    Shift(rater=1, by=-0.4, start=400),
    Shift(rater=2, by=0.4, start=800),
)

# By name, since the store hands out its codes in no fixed order.
_ANSWERS = """
    SELECT line, rater.text, items.name, task_type.text, label.text, time, superseded
    FROM answers
    JOIN items ON items.id = answers.item
    JOIN terms AS rater ON rater.id = answers.rater
    JOIN terms AS task_type ON task_type.id = answers.task_type
    JOIN terms AS label ON label.id = answers.label
    ORDER BY ALL
"""

# Runs are forked from a process that has done the importing, so that kills fall on real work.
_PROCESSES = multiprocessing.get_context("forkserver")
_PRELOADED = (
    "job.run pipeline.overviews pipeline.whole reports.live notify.webhook notify.text results"
)
_PROCESSES.set_forkserver_preload(
    ["benchmarks.live", "httpcore", *(f"monitor.{name}" for name in _PRELOADED.split())]
)


@dataclass
class Tally:
    kills: Counter[str] = field(default_factory=Counter)
    duplicates: Counter[str] = field(default_factory=Counter)  # by the stage of the guilty kill
    ratings: int = 0
    alerts: int = 0
    messages: int = 0
    differences: list[str] = field(default_factory=list)


def experiment(kills: int, seed: int, folder: Path) -> Tally:
    log = simulate(Scenario(items=1200, faults=FAULTS), seed=seed).frame()
    pieces = np.array_split(np.arange(len(log)), -(-kills // KILLS_PER_PIECE))
    times = [FIRST_MORNING + BETWEEN_PIECES * (n + 1) for n in range(len(pieces))]
    calm, rough, dice, tally = folder / "calm", folder / "rough", random.Random(seed), Tally()
    for each in (calm, rough):
        set_up(each)

    with receiver() as expected:
        timetables = []
        for rows, now in zip(pieces, times, strict=True):
            append(calm, log.iloc[rows])
            timetables.append(_run(calm, now).seconds)
    with receiver() as received:
        for number, (rows, now, seconds) in enumerate(zip(pieces, times, timetables, strict=True)):
            append(rough, log.iloc[rows])
            quota = min(kills, KILLS_PER_PIECE * (number + 1))
            owed = quota - tally.kills.total()
            aims = dice.sample(list(seconds) * -(-owed // len(seconds)), owed)
            _harass(
                rough, now, sorted(aims, key=list(STAGES).index), seconds, dice, received, tally
            )
        while tally.kills.total() < kills:  # some runs finished before their kill fell
            _harass(rough, now, ["load"], seconds, dice, received, tally)

    ours, theirs = _survivors(rough, received), _survivors(calm, expected)
    tally.differences = [name for name in ours if ours[name] != theirs[name]]
    tally.ratings, tally.alerts = ours["figures"]["ratings"], len(ours["alerts"])
    tally.messages = len(ours["messages"])
    return tally


@dataclass
class _Run:
    seconds: dict[str, float]  # how long each stage took when it first came
    killed_in: str | None


def _harass(
    folder: Path,
    now: datetime,
    aims: list[str],
    seconds: dict[str, float],
    dice: random.Random,
    server: WebServer,
    tally: Tally,
) -> None:
    """Kill a run for each aim and let the last one finish, tracing each duplicate to its kill."""
    last_sent_by: dict[str, str] = {}
    for aim in [*aims, None]:
        heard = len(server.posts)
        stage = _run(folder, now, aim, dice.uniform(0, seconds.get(aim or "", 0))).killed_in
        tally.kills.update([stage] if stage else [])
        for post in server.posts[heard:]:
            if post["id"] in last_sent_by:
                tally.duplicates[last_sent_by[post["id"]]] += 1
            last_sent_by[post["id"]] = stage or "no kill"


def _run(folder: Path, now: datetime, aim: str | None = None, delay: float = 0) -> _Run:
    news, reporter = _PROCESSES.Pipe(duplex=False)
    process = _PROCESSES.Process(target=_work, args=(folder, now, dict(os.environ), reporter))
    process.start()
    reporter.close()
    begun: list[tuple[str, float]] = []
    try:
        while True:
            begun.append(news.recv())
            if begun[-1][0] == aim:
                time.sleep(delay)
                process.kill()
    except EOFError:
        process.join()
    if process.exitcode not in (0, -signal.SIGKILL):
        raise RuntimeError(f"A run failed at {now}")
    ends = [at for _, at in begun[1:]] + [time.monotonic()]
    seconds: dict[str, float] = {}
    for (stage, start), end in zip(begun, ends, strict=True):
        seconds.setdefault(stage, end - start)
    return _Run(seconds, begun[-1][0] if process.exitcode else None)


def _work(folder: Path, now: datetime, environment: dict[str, str], reporter: Connection) -> None:
    def announced(stage: str, step: Callable[..., Any]) -> Callable[..., Any]:
        def announce_and_do(*arguments: Any, **keywords: Any) -> Any:
            reporter.send((stage, time.monotonic()))
            return step(*arguments, **keywords)

        return announce_and_do

    os.environ.clear()
    os.environ.update(environment)
    for stage, (owner, name) in STAGES.items():
        setattr(owner, name, announced(stage, getattr(owner, name)))
    run_at(folder, now)


def _survivors(folder: Path, server: WebServer) -> dict[str, Any]:
    settings = load_settings(folder / "rules.yaml")
    with open_store(settings.database) as database:
        return {
            "answers": database.execute(_ANSWERS).fetchall(),
            "figures": Result.of(pipeline.read_campaign(database, settings)).to_dict(),
            "alerts": [alert.to_dict() for alert in load_alerts(database)],
            "messages": list({post["id"]: post["text"] for post in server.posts}.values()),
            "pages": {page.name: page.read_bytes() for page in settings.output.glob("*.html")},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tally = experiment(arguments.kills, arguments.seed, Path(folder))
    print("| Killed in | Kills | Duplicate messages |\n|---|--:|--:|")
    for stage in dict.fromkeys([*STAGES, *tally.duplicates]):
        print(f"| {stage} | {tally.kills[stage]} | {tally.duplicates[stage]} |")
    print(
        f"\n{tally.ratings:,} ratings, {tally.alerts} alerts, {tally.messages} distinct messages."
    )
    print(f"Differences from the undisturbed campaign: {', '.join(tally.differences) or 'none'}.")
    sys.exit(bool(tally.differences or tally.duplicates.keys() - {"send", "record"}))


if __name__ == "__main__":
    main()
