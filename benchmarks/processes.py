"""Timing whole processes, as a user waits for them."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

MONITOR = [sys.executable, "-m", "monitor"]


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float  # peak resident memory
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def timed(command: list, folder: Path) -> Timing:
    # Without these variables a benchmark can never post to a real channel.
    environment = {name: value for name, value in os.environ.items() if "MONITOR_" not in name}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Timing(seconds, usage.ru_maxrss * 1024 / 1e9, output.read())


def median(timings: list[Timing]) -> Timing:
    return sorted(timings, key=lambda each: each.seconds)[len(timings) // 2]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*titles: str) -> None:
    print_row(*titles)
    print_row(*["---"] * len(titles))
