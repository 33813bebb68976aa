"""Every command by size of log and of team, on simulated logs: python -m benchmarks.scaling"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import MONITOR, print_header, print_row, timed
from benchmarks.speed import simulated_log

ON_A_FRAME = "import sys, monitor, pandas; monitor.check(pandas.read_csv(sys.argv[1])).rates"
COMMANDS = {
    "`check`": [*MONITOR, "check"],
    "`replay`": [*MONITOR, "replay"],
    "`report`": [*MONITOR, "report", "--out=report.html"],
    "`audit`": [*MONITOR, "audit"],
    "`export ratings`": [*MONITOR, "export", "ratings", "--force"],
    "`export labels`": [*MONITOR, "export", "labels", "--force"],
    "`monitor.check(frame)`, with pandas reading it": [sys.executable, "-c", ON_A_FRAME],
}


def measure(folder: Path, sizes: list[int], teams: list[int], seed: int) -> None:
    logs = {
        f"{ratings:,} by {raters:,}": simulated_log(
            folder / f"{ratings}-{raters}.csv", ratings, seed, raters=raters
        )
        for raters in teams
        for ratings in sizes
    }
    print_header("Ratings by raters", *logs)
    check_seconds = {}
    for name, command in COMMANDS.items():
        cells = []
        for log in logs.values():
            seconds = timed([*command, log], folder).seconds
            cells.append(
                f"{seconds:.1f} s ({seconds / check_seconds.setdefault(log, seconds):.1f}x)"
            )
            if "report" in command:
                cells[-1] += f", {(folder / 'report.html').stat().st_size / 1e6:.1f} MB"
        print_row(name, *cells)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[24_000, 240_000])
    parser.add_argument("--teams", type=int, nargs="+", default=[3, 1_000])
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), **vars(parser.parse_args()))
