"""`monitor report` on simulated logs, by size and by team: python -m benchmarks.report"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import MONITOR, print_header, print_row, timed

LOGS = [(24_000, 3), (24_000, 300), (50_000, 1_000), (500_000, 3), (500_000, 1_000)]


def main() -> None:
    print_header("Ratings", "Raters", "CPU time", "Against `check`", "Page")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        log, page = folder / "log.csv", folder / "report.html"
        for ratings, raters in LOGS:
            simulator = [sys.executable, "-m", "benchmarks.voicenet_log"]
            subprocess.run([*simulator, str(ratings), log, f"--raters={raters}"], check=True)
            report = cpu_seconds(["report", log, "--out", page], folder)
            ratio, size = report / cpu_seconds(["check", log], folder), page.stat().st_size / 1e6
            figures = f"{report:.1f} s", f"{ratio:.1f}x", f"{size:.2f} MB"
            print_row(f"{ratings:,}", f"{raters:,}", *figures)


def cpu_seconds(arguments: list, folder: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    timed([*MONITOR, *arguments], folder)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    main()
