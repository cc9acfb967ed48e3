"""Time an eleven-method study, and what the runner, the scoring and the report add to the methods' own seconds."""

import tempfile
import time
from pathlib import Path

import polars as pl

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, measure_process, table, targets

METHODS = "flow,modularity,fused,caa,cpm,infomap,multilevel,eigenvector,fastgreedy,label-propagation,edge-betweenness"


def runner_overheads() -> tuple[float, float]:
    """The seconds before a study's first run, and for each further one, on a network that takes no time."""
    tiny = coterie.read([(1, 2), (2, 3), (1, 3), (3, 4)])
    one, _ = best_of(lambda: coterie.compare(tiny, "flow"), runs=3, budget=20)
    many, _ = best_of(lambda: coterie.compare(tiny, "flow", repeats=21), runs=2, budget=20)
    each = (many - one) / 20
    return one - each, each


def judging_seconds(network: coterie.Network, study: Path, results: pl.DataFrame) -> float:
    """Reading the saved results, scoring them, finding their themes and writing the report and its figures."""
    files = {method: study / file for method, file in results.drop_nulls("file").select("method", "file").rows()}
    start = time.perf_counter()
    coterie.compare(network, [], communities=files, output=study.with_name("judged"))
    return time.perf_counter() - start


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--network", default="ego-twitter", help="a data set with two-way links and attributes")
    parser.add_argument("--methods", default=METHODS)
    parser.add_argument("--time-limit", type=float, default=60)
    options = parser.parse_args()
    data = options.data / options.network
    with tempfile.TemporaryDirectory() as scratch:
        study = Path(scratch) / "study"
        call = (*COTERIE, "compare", data, "--links", "mutual", "--methods", options.methods)
        call += ("--time-limit", options.time_limit, "-o", study)
        whole, peak = measure_process(*call)
        resumed, _ = measure_process(*call)
        results = pl.read_csv(study / "results.csv")
        judging = judging_seconds(coterie.read(data, links="mutual"), study, results)
        report_mb = (study / "report.html").stat().st_size / 1e6
    start, each = runner_overheads()
    finished, beyond = results["file"].count(), whole - results["seconds"].sum()

    columns = ("method", "status", "seconds")
    table(f"The study on {options.network}, mutual links", columns, results.select(columns).rows())
    costs = [
        ("the whole command", whole),
        ("of that, outside the methods", beyond),
        ("the same command again, resuming", resumed),
        ("starting the runner", start),
        ("each further run, on a tiny network", each),
    ]
    table(f"Overheads; the largest process took {peak:,.0f} MiB", ("what", "seconds"), costs)
    targets(
        [
            ("seconds for the study", whole, "<=", 240),
            ("seconds of scoring, themes and report per method", judging / finished, "<=", 3),
            ("MB of the report", report_mb, "<=", 10),
        ]
    )


if __name__ == "__main__":
    main()
