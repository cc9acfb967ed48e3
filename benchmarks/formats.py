"""Graph files and NetworkX objects, against NetworkX's own readers and its Louvain.

python -m benchmarks.formats [--edges 1000000 10000000]

NetworkX needs several GiB for a million edges of XML, so past `--peer-edges` its time is scaled up from the largest
size that it ran, which flatters it.
"""

import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import polars as pl
import scipy.io

import coterie
from benchmarks.harness import arguments, best_of, geometric_mean, measure_process, table, targets
from coterie.core.communities import Communities
from coterie.core.network import Network
from coterie.writers.communities import write_communities

Target = tuple[str, float, str, float]

# NetworkX reads neither GDF nor ego folders; its reader of the same links as a plain list stands in.
PEERS: dict[str, Callable[[Path], Any]] = {
    "graph.graphml": nx.read_graphml,
    "graph.gexf": nx.read_gexf,
    "graph.gml": nx.read_gml,
    "graph.net": nx.read_pajek,
    "graph.mtx": lambda path: nx.from_scipy_sparse_array(scipy.io.mmread(path, spmatrix=False)),
    "graph.gdf": lambda path: nx.read_edgelist(path.with_name("egos") / "ego.edges"),
    "egos": lambda path: nx.read_edgelist(path / "ego.edges"),
}
DATA_SETS = ("ego-facebook", "blogcatalog", "deezer-hu")


def write_files(network: Network, truth: Communities, folder: Path) -> None:
    """The network in every format, under the names of `PEERS`."""
    for name in ("graph.graphml", "graph.gexf"):
        write_communities(folder / name, network, truth)
    scipy.io.mmwrite(folder / "graph.mtx", network.matrix(), field="pattern", symmetry="symmetric")
    sources, targets, _ = network.edges()
    links, count = pl.DataFrame({"from": sources + 1, "to": targets + 1}), network.node_count
    nodes = pl.select(id=pl.int_range(1, count + 1), label="user" + network.people.ids)
    (folder / "egos").mkdir()
    (folder / "egos" / "ego.circles").touch()
    layouts = {
        "graph.gml": ("graph [", 'node [ id {} label "{}" ]', "", "edge [ source {} target {} ]", "]"),
        "graph.net": (f"*Vertices {count}", '{} "{}"', "*Edges", "{} {}", ""),
        "graph.gdf": ("nodedef>name,label", "{},{}", "edgedef>node1,node2", "{},{}", ""),
        "egos/ego.edges": ("", "", "", "{} {}", ""),
    }
    for name, (start, node, middle, edge, end) in layouts.items():
        parts = (start, node and _lines(nodes, node), middle, _lines(links, edge), end)
        (folder / name).write_text("\n".join(filter(None, parts)) + "\n")


def _lines(rows: pl.DataFrame, layout: str) -> str:
    return rows.select(pl.format(layout, *rows.columns).str.join("\n")).item()


def time_files(sizes: list[int], peer_edges: int) -> Iterator[Target]:
    rows, peer_pace, first = [], dict[str, float](), dict[str, tuple[float, float]]()
    sample, _ = coterie.generate(2000)
    for size in sorted(sizes):
        network, truth = coterie.generate(size * sample.node_count // sample.edge_count)
        edges = network.edge_count
        with tempfile.TemporaryDirectory() as folder:
            write_files(network, truth, Path(folder))
            del network, truth
            for name, peer in PEERS.items():
                path = Path(folder, name)
                ours = best_of(partial(read_whole, path))[0]
                reading = "import sys, coterie; coterie.read(sys.argv[1])"
                memory = measure_process(sys.executable, "-c", reading, path)[1]
                if size <= peer_edges or name not in peer_pace:
                    peer_pace[name] = best_of(partial(peer, path))[0] / edges
                theirs = peer_pace[name] * edges
                rows.append((name, edges, ours, memory, theirs, size > peer_edges, theirs / ours))
                yield f"{name}, {edges:,} edges: times NetworkX's speed", theirs / ours, ">=", 1
                pace = first.setdefault(name, (ours / edges, memory / edges))
                if size > min(sizes):
                    yield f"{name}: growth of the time per edge", ours / edges / pace[0], "<=", 1.3
                    yield f"{name}: growth of the memory per edge", memory / edges / pace[1], "<=", 1.3
    columns = ("file", "edges", "seconds", "peak MiB", "NetworkX, seconds", "scaled up", "times as fast")
    table("Reading graph files", columns, rows)


def read_whole(path: Path) -> str:
    """Counting the attributes makes sure that they have been converted too."""
    return coterie.read(path).headline()


def time_objects(data: Path) -> Iterator[Target]:
    karate = nx.karate_club_graph()
    coterie.detect(karate)
    yield "karate club, warm: milliseconds", 1000 * best_of(partial(coterie.detect, karate), runs=200)[0], "<=", 5
    networks = {name: coterie.read(data / name) for name in DATA_SETS if (data / name).is_dir()}
    rows = []
    for name, network in {**networks, "generated": coterie.generate(10_000)[0]}.items():
        graph = nx.Graph(network.to_frame().select("source", "target").rows())
        converting = best_of(partial(coterie.read, graph))[0]
        ours = best_of(partial(coterie.detect, graph))[0]
        theirs = best_of(partial(nx.community.louvain_communities, graph, seed=0))[0]
        rows.append((name, graph.number_of_edges(), converting, ours, theirs, theirs / ours))
    columns = ("network", "edges", "conversion, seconds", "detect, seconds", "Louvain, seconds", "times as fast")
    table("`coterie.detect` on a NetworkX graph, conversion included", columns, rows)
    speeds = [row[-1] for row in rows]
    yield "NetworkX graph: times its Louvain's speed, geometric mean", geometric_mean(speeds), ">=", 10
    yield "NetworkX graph: times its Louvain's speed, worst", min(speeds), ">=", 10


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--edges", type=int, nargs="*", default=[1_000_000, 10_000_000], help="sizes of the files")
    parser.add_argument("--peer-edges", type=int, default=1_000_000, help="the largest file that NetworkX reads")
    given = parser.parse_args()
    targets([*time_objects(given.data), *time_files(given.edges, given.peer_edges)])


if __name__ == "__main__":
    main()
