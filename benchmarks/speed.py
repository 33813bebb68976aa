"""The monitor beside the peer script, on simulated logs: python -m benchmarks.speed [--huge]"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.processes import MONITOR, Timing, median, print_header, print_row, timed

PEER = [sys.executable, Path(__file__).with_name("peer.py")]
SMALL, LARGE, HUGE, NEW = 24_000, 5_000_000, 50_000_000, 1_000
WINDOW = 100  # as in the peer, whose imports would count toward every child's peak memory
RUN = [*MONITOR, "run", "--once"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--huge", action="store_true", help="also 50M ratings; needs 20 GB of disk")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), options.repeats, options.seed, huge=options.huge)


def measure(folder: Path, repeats: int, seed: int, *, huge: bool) -> None:
    print_header("Work", "Monitor", "Compared with", "Ratio")
    small_log = simulated_log(folder / "small.csv", SMALL, seed, raters=3)
    small, small_peer = side_by_side(small_log, repeats)
    compare(f"`check`, {SMALL:,} ratings", small, "peer", small_peer)
    log = simulated_log(folder / "large.csv", LARGE, seed)
    large, peer = side_by_side(log, repeats)
    compare(f"`check`, {LARGE:,} ratings", large, "peer", peer)

    (folder / "rules.yaml").write_text(f"sources: [{log.name}]\nweekly_report: off\n")
    compare(f"first `run --once`, {LARGE:,} ratings", timed(RUN, folder), "peer", peer)
    runs = []
    for repeat in range(2 * repeats + 1):
        news = simulated_log(folder / "new.csv", NEW, seed, start=LARGE + repeat * NEW)
        with log.open("ab") as file:
            file.write(news.read_bytes().partition(b"\n")[2])
        runs.append(timed(RUN, folder))
    stored = json.loads(timed([*MONITOR, "status", "--json"], folder).output)["ratings"]
    assert stored == LARGE + len(runs) * NEW
    compare(f"`run --once`, {NEW:,} new on {LARGE:,}", median(runs), "peer", peer)

    for work, command in [("`run --once`, nothing new", RUN), ("`--help`", [*MONITOR, "--help"])]:
        idle = median([timed(command, folder) for _ in runs])
        compare(work, idle, f"peer on {SMALL:,}", small_peer)

    if huge:
        measure_huge(folder, seed)


def measure_huge(folder: Path, seed: int) -> None:
    """The machine's speed drifts, so the large log is timed on both sides of the huge one, for as
    many ratings in all. A long run cannot leave out the slow spells, so neither does their mean."""
    logs = {size: simulated_log(folder / f"{size}.csv", size, seed) for size in (HUGE, LARGE)}
    for work, measured in [("`check`", check), ("first `run --once`", first_run)]:
        side = [LARGE] * (HUGE // LARGE // 2)
        sizes = [*side, HUGE, *side]
        timings = [measured(logs[size], size) for size in sizes]
        huge = timings.pop(sizes.index(HUGE))
        large = replace(median(timings), seconds=fmean(each.seconds for each in timings))
        ratio = f"{huge.seconds / large.seconds:.1f}x the time"
        print_row(f"{work}, {HUGE:,} ratings", huge, f"on {LARGE:,}: {large}", ratio)


def check(log: Path, ratings: int) -> Timing:
    timing = timed([*MONITOR, "check", log, "--json"], log.parent)
    assert json.loads(timing.output)["ratings"] == ratings
    return timing


def first_run(log: Path, ratings: int) -> Timing:
    with tempfile.TemporaryDirectory(dir=log.parent) as campaign:
        Path(campaign, "rules.yaml").write_text(f"sources: [../{log.name}]\nweekly_report: off\n")
        timing = timed(RUN, Path(campaign))
    assert f"{ratings:,} new ratings" in timing.output
    return timing


def simulated_log(path: Path, ratings: int, seed: int, *, raters: int = 50, start: int = 0) -> Path:
    """Made by another process, since a child's peak memory starts from its parent's."""
    options = [f"--raters={raters}", f"--seed={seed}", f"--start={start}"]
    module = [sys.executable, "-m", "benchmarks.voicenet_log"]
    subprocess.run([*module, str(ratings), path, *options], check=True)
    return path


def side_by_side(log: Path, repeats: int) -> tuple[Timing, Timing]:
    commands = [*MONITOR, "check", log, "--json"], [*PEER, log]
    turns = [[timed(command, log.parent) for command in commands] for _ in range(repeats)]
    ours, peer = (median(list(timings)) for timings in zip(*turns, strict=True))
    assert_same_figures(json.loads(ours.output), json.loads(peer.output))
    return ours, peer


def assert_same_figures(ours: dict, peer: dict) -> None:
    agreement = ours["agreement"]
    rates = {(row["rater"], row["task_type"]): row for row in ours["rates"]}
    kappas = {frozenset([pair["a"], pair["b"]]): pair["kappa"] for pair in agreement["pairs"]}
    by_type = {row["task_type"]: row["alpha_present"] for row in agreement["by_task_type"]}
    twins = [
        (ours["ratings"], peer["ratings"]),
        *((agreement[name], peer[name]) for name in ("alpha", "alpha_present")),
        *((by_type[name], alpha) for name, alpha in peer["alpha_by_type"].items()),
        *((kappas[frozenset([pair["a"], pair["b"]])], pair["kappa"]) for pair in peer["pairs"]),
        *(
            (rates[row["username"], row["task_type"]][name], row[name])
            for row in peer["rates"]
            for name in ("n", "rate")
        ),
    ]
    different = [twin for twin in twins if not math.isclose(*twin, abs_tol=1e-9)]
    assert not different, different[:10]
    for row in peer["rates"]:
        # Two ratings of the same second may straddle the window's start, in either order.
        rolling_rate = rates[row["username"], row["task_type"]]["rolling_rate"]
        assert abs(rolling_rate - row["rolling_rate"]) < 1.5 / WINDOW, row


def compare(work: str, ours: Timing, yardstick: str, theirs: Timing) -> None:
    speed, memory = theirs.seconds / ours.seconds, ours.gigabytes / theirs.gigabytes
    print_row(
        work, ours, f"{yardstick}: {theirs}", f"{speed:.1f}x as fast, {memory:.0%} of the memory"
    )


if __name__ == "__main__":
    main()
