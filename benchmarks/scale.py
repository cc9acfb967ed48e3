"""The commands on CSV files of 10 and 100 million edges with 16-digit ids. Needs 12 GiB of memory and 6 GB of disk."""

import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

import coterie
from benchmarks.harness import COTERIE, arguments, measure_process, table, targets

DEGREE = 20


def write_planted(edges: int, folder: Path) -> int:
    """A planted network with hashtags, under random ids and with its rows shuffled. Returns the number of edges."""
    network, truth = coterie.generate(int(2.03 * edges / DEGREE), degree=DEGREE)
    random = np.random.default_rng(0)
    ids = pl.Series(10**15 + random.choice(9 * 10**15, network.node_count, replace=False))
    sources, ends, _ = network.edges()
    order, held = random.permutation(len(sources)), network.attributes.matrix.tocoo()
    folder.mkdir(parents=True)
    tables = {
        "edges": {"source": ids.gather(sources[order]), "target": ids.gather(ends[order])},
        "truth": {"node": ids.gather(truth.members), "community": truth.owners},
        "attributes": {"node": ids.gather(held.row), "attribute": network.attributes.names.gather(held.col)},
    }
    for name, columns in tables.items():
        pl.DataFrame(columns).write_csv(folder / f"{name}.csv")
    return len(sources)


def measure(edges: int, folder: Path) -> dict[str, tuple[float, float]]:
    """Seconds, and peak bytes per edge, by command."""
    links, groups = folder / "edges.csv", folder / "groups.csv"
    calls = {
        "detect": ("detect", links, "-o", groups),
        "score": ("score", links, groups),
        "themes": ("themes", folder, groups),
        "detect -m caa": ("detect", links, "-m", "caa", "-o", folder / "cliques.csv"),
    }
    measured = {name: measure_process(*COTERIE, *call) for name, call in calls.items()}
    rows = {name: (seconds, peak * 2**20 / edges) for name, (seconds, peak) in measured.items()}
    scored = subprocess.run(
        [*COTERIE, *calls["score"], "--truth", folder / "truth.csv", "--json"], capture_output=True, check=True
    )
    title = f"{edges:,} edges; ARI {json.loads(scored.stdout)['ari']:.4f}"
    table(title, ("command", "seconds", "peak bytes per edge"), [(name, s, round(b)) for name, (s, b) in rows.items()])
    return rows


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--edges", type=int, default=100_000_000, help="of the larger network")
    edges, runs = parser.parse_args().edges, []
    for size in (edges // 10, edges):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "set"
            runs.append(measure(write_planted(size, folder), folder)["detect"])
    targets(
        [
            ("detect, seconds", runs[1][0], "<=", 180),
            ("detect, peak bytes per edge", runs[1][1], "<=", 100),
            ("time for ten times the edges", runs[1][0] / runs[0][0], "<=", 15),
        ]
    )


if __name__ == "__main__":
    main()
