"""What every benchmark shares: timing, peak memory and tables."""

import argparse
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from coterie.cli.output import cell

Result = TypeVar("Result")
COTERIE = (sys.executable, "-m", "coterie")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="the folder of data-set folders")
    return parser


def best_of(work: Callable[[], Result], runs: int = 5, budget: float = 4.0) -> tuple[float, Result]:
    """The seconds of the fastest run, and a result. Once `budget` seconds are spent, no further run starts."""
    seconds: list[float] = []
    while not seconds or (len(seconds) < runs and sum(seconds) < budget):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


# A child's peak memory starts from its parent's, so a small process stands between us and the one measured.
_WATCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss)
sys.exit(status != 0)
"""


def measure_process(*call: object) -> tuple[float, float]:
    """Run a program to its end; return its seconds and its peak memory in MiB."""
    done = subprocess.run([sys.executable, "-S", "-c", _WATCHER, *map(str, call)], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, call))} failed: {done.stderr}")
    seconds, peak = map(float, done.stdout.split())
    return seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)


def geometric_mean(values: Iterable[float]) -> float:
    logs = [math.log(value) for value in values]
    return math.exp(sum(logs) / len(logs))


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print a Markdown table, ready for the docs."""
    lines = [columns, ["---"] * len(columns), *([cell(value) for value in row] for row in rows)]
    print(f"\n{title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def targets(rows: Iterable[tuple[str, float, str, float]]) -> None:
    """Print `(what, measured, ">=" or "<=", target)` rows, and whether each target is met."""
    judged = [
        (what, measured, f"{sign} {target:g}", measured >= target if sign == ">=" else measured <= target)
        for what, measured, sign, target in rows
    ]
    table(f"Targets, on {os.cpu_count()} cores", ("what", "measured", "target", "met"), judged)
