"""`flow` and `modularity` beside their peers: time, peak memory and quality, each in a process of its own."""

import math
import os
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, geometric_mean, measure_process, table, targets
from benchmarks.peers import CONTENDERS, in_file_order, infomap_of
from benchmarks.quality import code_length, truth_f1
from benchmarks.shapes import SHAPES
from coterie import Communities, Network
from coterie.methods.registry import METHODS

NETWORKS = ("ego-twitter:mutual", "soc-slashdot0902:mutual", "com-dblp", "deezer-hu", "facebook-pages", "flickr")
POSTS = ("twitter-congress", "twitter-polarization-2010")
PLM = "NetworKit PLM"
SPEED_TARGETS = (
    ("flow", PLM, 2.5),
    ("flow", "NetworKit map equation", 2),
    ("flow", "graspologic", 6),
    ("flow", "Infomap", 10),
    ("modularity", "leidenalg", 15),
)
FLOORS = {  # desirable modularity, coverage and F1
    ("ego-twitter:mutual", "flow"): (0.695, 0.95, 0.21),
    ("soc-slashdot0902:mutual", "flow"): (0.22, 0.975),
    ("com-dblp", "flow"): (0.725, 0.995, 0.335),
    ("ego-twitter:mutual", "modularity"): (0.695,),
    ("soc-slashdot0902:mutual", "modularity"): (0.24,),
    ("com-dblp", "modularity"): (0.765,),
}
QUALITIES = ("desirable modularity", "coverage", "F1", "solid coverage")


def load(data: Path, name: str) -> tuple[Network, Communities | None]:
    """The links and the truth of `FOLDER[:LINKS]`."""
    folder, _, links = name.partition(":")
    path = Path(folder) if Path(folder).is_dir() else data / folder
    network, truth = coterie.read(path, links=links or "any"), next(path.glob("truth.*"), None)
    links_alone = Network(network.people, network.graph, by_kind=network.by_kind, two_way=network.two_way)
    return links_alone, truth and coterie.read_communities(truth, network)


def contend(name: str, stored: str, runs: str) -> None:
    """In the child process: replace the stored network by the seconds and the labels."""
    run = CONTENDERS[name](pickle.loads(Path(stored).read_bytes()))
    seconds, labels = best_of(run, runs=int(runs), budget=math.inf)  # as many for a slow peer as for us
    Path(stored).write_bytes(pickle.dumps((seconds, labels())))


def side_by_side(
    network: Network, truth: Communities | None, names: list[str], scratch: Path, runs: int
) -> dict[str, tuple]:
    """Seconds, MiB and the qualities, by contender."""
    rows, stored = {}, scratch / "exchange"
    for name in names:
        given, places = (network, slice(None)) if name in METHODS else in_file_order(network)
        stored.write_bytes(pickle.dumps(given))
        call = "import sys; from benchmarks.core import contend; contend(*sys.argv[1:])"
        _, peak = measure_process(sys.executable, "-c", call, name, stored, runs)
        seconds, labels = pickle.loads(stored.read_bytes())
        found = Communities.from_labels(network.people, labels[places])
        scores, f1 = coterie.score(network, found), None if truth is None else truth_f1(found, truth)
        rows[name] = (
            seconds,
            round(peak),
            scores["desirable_modularity"],
            scores["coverage"],
            f1,
            scores["solid_coverage"],
        )
    return rows


def shape_targets(scratch: Path, runs: int) -> list[tuple[str, float, str, float]]:
    """Made-up networks of a million links, of shapes that are hard in other ways."""
    rows = []
    for shape, links_of in SHAPES.items():
        network = coterie.read(links_of(1_000_000, np.random.default_rng(7)))
        ours, theirs = (row[0] for row in side_by_side(network, None, ["flow", PLM], scratch, runs).values())
        rows.append((shape, ours, theirs))
    table("Shapes, in seconds", ("shape", "flow", PLM), rows)
    return [(f"flow on {shape}, time over PLM's", ours / theirs, "<=", 1.25) for shape, ours, theirs in rows]


def planted_targets() -> list[tuple[str, float, str, float]]:
    seconds, (network, truth) = best_of(lambda: coterie.generate(190_000, mixing=0.3), runs=2)
    ari = coterie.score(network, coterie.detect(network), truth=truth)["ari"]
    ours = code_length(network, coterie.detect(network, size="any").main_community())
    return [
        ("generating a million edges, seconds", seconds, "<=", 5),
        ("ARI on 190,000 planted nodes", ari, ">=", 0.99),
        ("code length with size any, over Infomap's", ours / infomap_of(network).run().codelength, "<=", 1.005),
    ]


def command_targets(folder: Path, scratch: Path) -> list[tuple[str, float, str, float]]:
    network = coterie.read(folder)
    found = coterie.detect(network)
    np.savetxt(scratch / "links.txt", np.column_stack(in_file_order(network)[0].edges()[:2]), fmt="%d")
    detect = (*COTERIE, "detect", folder, "-o", scratch / "groups.csv")
    infomap = (Path(sys.executable).with_name("infomap"), scratch / "links.txt", scratch, "-2", "--clu", "--silent")
    calls = {"coterie detect": detect, "coterie score": (*COTERIE, "score", folder, scratch / "groups.csv")}
    rows = {name: min(measure_process(*call) for _ in range(4)) for name, call in calls.items()}
    rows["infomap"] = measure_process(*infomap)
    rows["coterie --help"] = min(measure_process(*COTERIE, "--help") for _ in range(4))
    table(
        f"Whole commands on {folder.name}",
        ("command", "seconds", "MiB"),
        [(n, s, round(m)) for n, (s, m) in rows.items()],
    )
    scoring = best_of(lambda: coterie.score(network, found))[0] / best_of(lambda: coterie.detect(network))[0]
    return [
        ("whole command, times faster than Infomap's", rows["infomap"][0] / rows["coterie detect"][0], ">=", 5),
        ("whole command, MiB", rows["coterie detect"][1], "<=", 400),
        ("seconds to score over seconds to detect", scoring, "<=", 1),
        ("--help, seconds", rows["coterie --help"][0], "<=", 0.3),
        ("first run with nothing compiled, seconds", first_run("flow", scratch), "<=", 15),
    ]


def first_run(method: str, scratch: Path) -> float:
    (scratch / "tiny.csv").write_text("a,b\nb,c\nc,a\nc,d\nd,a\nd,b\n")
    fresh = ("env", f"NUMBA_CACHE_DIR={tempfile.mkdtemp(dir=scratch)}") if os.name == "posix" else ()
    return measure_process(*fresh, *COTERIE, "detect", scratch / "tiny.csv", "-m", method)[0]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("networks", nargs="*", metavar="FOLDER[:mutual]", help="data-set folders; by default eight")
    parser.add_argument("--only", help="contenders, with commas between")
    parser.add_argument("--runs", type=int, default=3, help="timed runs of each contender; the best counts")
    given = parser.parse_args()
    names, results = given.only.split(",") if given.only else list(CONTENDERS), {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in given.networks or (*NETWORKS, *POSTS):
            network, truth = load(given.data, name)
            results[name] = side_by_side(network, truth, names, Path(scratch), given.runs)
            rows = [(contender, *row) for contender, row in results[name].items()]
            table(f"{name}: {network.headline()}", ("method", "seconds", "MiB", *QUALITIES), rows)
        judged = [
            (
                f"{ours}, times faster than {peer}",
                geometric_mean(r[peer][0] / r[ours][0] for r in results.values()),
                ">=",
                least,
            )
            for ours, peer, least in SPEED_TARGETS
            if {ours, peer} <= set(names)
        ]
        if {"flow", PLM} <= set(names):
            ratios = {name: rows[PLM][0] / rows["flow"][0] for name, rows in results.items()}
            judged += [(f"flow on {name}, times faster than PLM", ratio, ">=", 1) for name, ratio in ratios.items()]
            judged += [] if given.networks else shape_targets(Path(scratch), given.runs)
        for (name, method), floors in FLOORS.items():
            measured = results.get(name, {}).get(method, ())[2:]
            judged += [
                (f"{method} on {name}, {what}", value, ">=", floor)
                for what, value, floor in zip(QUALITIES, measured, floors, strict=False)
            ]
        if not given.networks and not given.only:
            judged += planted_targets() + command_targets(given.data / "com-dblp", Path(scratch))
    targets(judged)


if __name__ == "__main__":
    main()
