"""`caa` beside the peers' listing of maximal cliques, `cpm` beside NetworkX, and both against planted overlap."""

import tempfile
from functools import partial
from pathlib import Path

import networkit
import networkx
import numpy as np

import coterie
from benchmarks.core import first_run, load
from benchmarks.harness import arguments, best_of, geometric_mean, table, targets
from benchmarks.peers import igraph_of, in_file_order, networkit_of
from coterie import Network

TWITTER = "ego-twitter:mutual"
LISTED = (TWITTER, "soc-slashdot0902:mutual", "com-dblp")
Judged = list[tuple[str, float, str, float]]


def timed(network: Network, method: str, **options: object) -> tuple[float, coterie.Communities]:
    return best_of(lambda: coterie.detect(network, method, **options), budget=3)


def against_listing(networks: dict[str, Network]) -> Judged:
    rows = []
    for name in LISTED:
        as_loaded = in_file_order(networks[name])[0]
        graph, other = igraph_of(as_loaded), networkit_of(as_loaded)
        by_igraph = best_of(partial(graph.maximal_cliques, min=3))[0]
        by_networkit = best_of(lambda other=other: networkit.clique.MaximalCliques(other).run())[0]
        rows.append((name, timed(networks[name], "caa")[0], by_igraph, by_networkit))
    table("Seconds", ("network", "all of caa", "igraph's listing", "NetworKit's listing"), rows)
    return [
        ("caa, times faster than igraph's listing", geometric_mean(row[2] / row[1] for row in rows), ">=", 8),
        ("caa, least times faster than NetworKit's listing", min(row[3] / row[1] for row in rows), ">=", 2),
        ("caa on ego-facebook, seconds", timed(networks["ego-facebook"], "caa")[0], "<=", 2),
    ]


def thresholds(network: Network) -> Judged:
    scores = {
        (grow, rounding): coterie.score(network, coterie.detect(network, "caa", grow=grow, rounding=rounding))
        for grow in (0.5, 0.7, 0.9)
        for rounding in ("down", "up")
    }
    small = {key: float(s.per_community["size"].is_between(3, 9).mean()) for key, s in scores.items()}
    rows = [(*key, s["communities"], small[key], s["desirable_share"], s["coverage"]) for key, s in scores.items()]
    table(f"caa on {TWITTER}", ("grow", "rounding", "communities", "of 3 to 9", "desirable", "coverage"), rows)
    runs = [(tenths / 10, *timed(network, "caa", min_clique=16, overlap=tenths / 10)) for tenths in range(11)]
    rows = [(overlap, found.choices["cliques_kept"], len(found), seconds) for overlap, seconds, found in runs]
    table("With min_clique=16", ("overlap", "cliques kept", "communities", "seconds"), rows)
    return [
        ("caa's desirable share", scores[0.7, "down"]["desirable_share"], ">=", 0.85),
        ("caa's coverage, off the paper's 0.41 by", abs(scores[0.7, "down"]["coverage"] - 0.41), "<=", 0.05),
        ("share of 3 to 9 members at grow=0.9", small[0.9, "down"], ">=", 0.5),
        ("slowest overlap, seconds", max(run[1] for run in runs), "<=", 30),
    ]


def percolation(networks: dict[str, Network]) -> Judged:
    rows = []
    for name in ("deezer-hu", "com-dblp"):
        graph = networkx.Graph(np.column_stack(networks[name].edges()[:2]).tolist())
        theirs, listed = best_of(lambda graph=graph: list(networkx.community.k_clique_communities(graph, 4)), runs=1)
        ours, found = timed(networks[name], "cpm")
        rows.append((name, 4, len(found), ours, len(listed), theirs))
    speed = min(row[5] / row[3] for row in rows)
    for name, k in ((TWITTER, 3), (TWITTER, 4), (TWITTER, 5), ("ego-facebook", 4)):
        ours, found = timed(networks[name], "cpm", k=k)
        rows.append((name, k, len(found), ours, None, None))
    table("cpm", ("network", "k", "communities", "seconds", "NetworkX's communities", "NetworkX's seconds"), rows)
    slowest = max(row[3] for row in rows if row[0] == TWITTER)
    return [
        ("cpm, least times faster than NetworkX", speed, ">=", 10),
        (f"cpm on {TWITTER}, seconds", slowest, "<=", 10),
    ]


def planted_overlap() -> None:
    rows = []
    for overlap in (0.1, 0.3):
        network, truth = coterie.generate(10_000, mixing=0.2, degree=20, size=(10, 50), overlap=overlap, hashtags=False)
        for method, options in (("caa", {}), ("caa", {"grow": 0.4}), ("cpm", {}), ("flow", {})):
            scores = coterie.score(network, coterie.detect(network, method, **options), truth=truth)
            label = " ".join([method, *(f"{name}={value}" for name, value in options.items())])
            rows.append((overlap, label, *(scores[key] for key in ("assigned", "onmi", "omega", "f1"))))
    table("Planted communities of 10 to 50", ("people in two", "method", "assigned", "onmi", "omega", "f1"), rows)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    networks = {name: load(data, name)[0] for name in (*LISTED, "deezer-hu", "ego-facebook")}
    for method in ("caa", "cpm"):  # loads the compiled code
        coterie.detect(networks["deezer-hu"], method)
    judged = against_listing(networks) + thresholds(networks[TWITTER]) + percolation(networks)
    planted_overlap()
    with tempfile.TemporaryDirectory() as scratch:
        judged += [
            (f"first run of {name}, seconds", first_run(name, Path(scratch)), "<=", 15) for name in ("caa", "cpm")
        ]
    targets(judged)


if __name__ == "__main__":
    main()
