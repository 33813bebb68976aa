"""Run the job in one process through a simulated campaign, every five minutes of working time.

    python -m benchmarks.soak --days 90

The clock is simulated. Times are CPU seconds of the whole process, and memory is resident size.
"""

import argparse
import resource
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.live import append, receiver, run_at, set_up
from monitor.simulate import Rushing, Scenario, Shift, Timing, simulate
from monitor.simulate.scenario import FIRST_MORNING

RUNS_A_DAY = 8 * 12
RATERS, RATINGS_A_RUN = 5, 40
IDLE_EVERY = 4  # one run in so many finds nothing new
MB = 1e6


@dataclass(frozen=True)
class Stretch:
    last_day: int
    runs: int
    ratings: int
    busy_seconds: float
    idle_seconds: float
    memory: int
    database: int
    messages: int

    def __str__(self) -> str:
        return (
            f"| {self.last_day} | {self.runs:,} | {self.ratings:,} | {self.busy_seconds:.2f} "
            f"| {self.idle_seconds:.2f} | {self.memory / MB:.0f} | {self.database / MB:.1f} "
            f"| {self.messages} |"
        )


def soak(days: int, seed: int, folder: Path) -> Iterator[Stretch]:
    """A line for each week."""
    times = list(_run_times(days))
    busy = [now for number, now in enumerate(times) if number % IDLE_EVERY < IDLE_EVERY - 1]
    items = len(busy) * RATINGS_A_RUN // RATERS
    faults = (
        Shift(rater=0, by=0.25, start=items // 5, end=items // 4),
        Rushing(rater=1, start=items // 2, end=items * 3 // 5),
        Shift(rater=2, by=-0.25, start=items * 4 // 5),
    )
    log = simulate(Scenario(RATERS, items, faults=faults, timing=Timing()), seed=seed).frame()
    # The ratings are spread over the five minutes before the run that finds them.
    ago = np.linspace(299, 1, RATINGS_A_RUN).astype(int).tolist()
    log["created_at"] = [now - timedelta(seconds=each) for now in busy for each in ago]

    set_up(folder, working_hours="mon-fri 08:00-16:00")
    ratings, seconds, is_busy = 0, defaultdict(list), set(busy).__contains__
    with receiver() as server:
        for number, now in enumerate(times, start=1):
            if is_busy(now):
                append(folder, log.iloc[ratings : ratings + RATINGS_A_RUN])
                ratings += RATINGS_A_RUN
            start = time.process_time()
            run_at(folder, now)
            seconds[is_busy(now)].append(time.process_time() - start)
            if number % (5 * RUNS_A_DAY) == 0 or number == len(times):
                yield Stretch(
                    (now - FIRST_MORNING).days + 1,
                    number,
                    ratings,
                    median(seconds.pop(True)),
                    median(seconds.pop(False)),
                    _resident_bytes(),
                    sum(file.stat().st_size for file in folder.glob("campaign.duckdb*")),
                    len(server.posts),
                )


def _run_times(days: int) -> Iterator[datetime]:
    for morning in (FIRST_MORNING + timedelta(days=day) for day in range(days)):
        if morning.weekday() < 5:
            yield from (morning + timedelta(minutes=5 * (run + 1)) for run in range(RUNS_A_DAY))


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=90)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Day | Runs | Ratings | Run, s | Idle run, s | Memory, MB | Database, MB | Messages |")
    print("|--:" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for stretch in soak(arguments.days, arguments.seed, Path(folder) / "campaign"):
            print(stretch, flush=True)


if __name__ == "__main__":
    main()
