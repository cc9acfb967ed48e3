"""Whole commands on 300 people, where nearly all the time goes to starting."""

import sys
import tempfile
from pathlib import Path

import coterie
from benchmarks.harness import COTERIE, arguments, measure_process, table, targets

RUNS = 10
LIBRARIES = "import gc, os; gc.disable(); import numba, numpy, polars; os._exit(0)"


def main() -> None:
    arguments(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, links, groups = (Path(scratch) / name for name in ("small", "small.csv", "groups.csv"))
        coterie.generate(300, output=folder)[0].to_frame().write_csv(links)
        calls = {
            "importing Numba, NumPy and Polars alone": (sys.executable, "-c", LIBRARIES),
            "coterie --help": (*COTERIE, "--help"),
            "coterie detect": (*COTERIE, "detect", links, "-o", groups),
            "coterie score": (*COTERIE, "score", links, groups),
            "coterie describe": (*COTERIE, "describe", links),
            "coterie themes": (*COTERIE, "themes", folder, folder),
            "a program that calls detect": (sys.executable, "-c", f"import coterie; coterie.detect({str(links)!r})"),
        }
        seconds = {name: min(measure_process(*call)[0] for _ in range(RUNS)) for name, call in calls.items()}
    table("From start to end", ("what", "seconds"), seconds.items())
    limits = {"coterie detect": 0.3, "coterie themes": 0.6}
    targets((f"{name}, seconds", seconds[name], "<=", limit) for name, limit in limits.items())


if __name__ == "__main__":
    main()
