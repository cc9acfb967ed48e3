"""Every method, library entry and command on shapes of network that nothing was tuned on, at three sizes.

A cell is seconds. The last column is the growth: the large input's time per link over the medium one's. The peers stand
in the same table; for the rest, the baseline is that growth, which should stay near 1.
"""

import itertools
import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import igraph
import networkit
import numpy as np
import polars as pl
from matplotlib import pyplot

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, measure_process, table
from benchmarks.peers import CONTENDERS, igraph_of, networkit_of
from benchmarks.shapes import SHAPES
from coterie.methods.registry import METHODS

SIZES = (200, 100_000, 1_000_000)  # links
SLOW = 3.0  # seconds; a path that takes longer is not run on the next size


def write_shape(shape: str, links: int, folder: Path) -> None:
    random = np.random.default_rng(7)
    rows = SHAPES[shape](links, random)
    edges = pl.DataFrame(rows, ["source", "target", "weight"][: rows.shape[1]], orient="row")
    edges = edges.cast({"source": pl.Int64, "target": pl.Int64})
    users = np.repeat(np.unique(rows[:, :2]).astype(int), 3)
    tags = np.where(random.random(len(users)) < 0.5, users // 30, -random.zipf(1.5, len(users)))
    folder.mkdir()
    edges.write_csv(folder / "edges.csv")
    days = pl.Series(random.integers(4, size=len(edges)) * 86_400 + 1_700_006_400)
    edges.with_columns(time=days).write_csv(folder / "dated.csv")
    text = pl.format("Good morning @u{} #t{}", "target", pl.col("source") // 30)
    edges.select(author=pl.format("u{}", "source"), text=text).write_csv(folder / "said.csv")
    pl.select(node=users, attribute="#t" + pl.Series(tags).cast(pl.String).str.replace("-", "x")).write_csv(
        folder / "attributes.csv"
    )


def paths(folder: Path) -> dict[str, Callable[[], Callable[[], object]]]:
    """By name, how to prepare the call to time."""
    network = coterie.read(folder)
    found, other, fresh = coterie.detect(network), coterie.detect(network, seed=1), itertools.count()
    groups = folder / "groups.csv"
    found.to_frame().write_csv(groups)
    dated, posts, posters, someone = folder / "dated.csv", folder / "said.csv", folder / "posters.csv", min(found[0])
    coterie.detect(posts).to_frame().write_csv(posters)

    def new(suffix: str = "") -> Path:
        return folder / f"out{next(fresh)}{suffix}"

    calls: dict[str, Callable[[], object]] = {
        "read": lambda: coterie.read(folder / "edges.csv"),
        "peer: igraph's Read_Ncol": lambda: igraph.Graph.Read_Ncol(str(folder / "edges.ncol")),
        "read with attributes": lambda: coterie.read(folder),
        **{name: partial(coterie.detect, network, name) for name in METHODS if METHODS[name].home != "baselines"},
        "fused --groups 5": lambda: coterie.detect(network, "fused", groups=5),
        "score": lambda: coterie.score(network, found),
        "score with a truth": lambda: coterie.score(network, found, truth=other),
        "themes": lambda: coterie.themes(network, found),
        "validate": lambda: coterie.validate(network, found),
        "bridges": lambda: coterie.bridges(network, found),
        "around": lambda: coterie.around(network, someone),
        "track": lambda: coterie.track(dated, every="day"),
        "topic": lambda: coterie.topic(posts, posters, "#t1|evening"),
        "plot": lambda: pyplot.close(coterie.plot(network, found).figure),
        "cite": lambda: coterie.cite(found),
        "describe": lambda: coterie.describe(network),
        "report": lambda: coterie.report(network, found, output=new(".html")),
        "export": lambda: coterie.export(network, found, output=new(".csv")),
        "convert": lambda: coterie.convert(folder, output=new()),
        "compare flow,caa": lambda: coterie.compare(network, methods=["flow", "caa"]),
    }
    pl.read_csv(folder / "edges.csv").write_csv(folder / "edges.ncol", separator=" ", include_header=False)
    commands = {
        "detect": (folder,),
        "score": (folder, groups),
        "themes": (folder, groups),
        "describe": (folder,),
        "validate": (folder, groups, "-m", "flow"),
        "bridges": (folder, groups),
        "around": (folder, someone),
        "topic": (posts, posters, "#t1|evening"),
    }
    for name, given in commands.items():
        calls[f"coterie {name}"] = partial(measure_process, *COTERIE, name, *given)
    calls["coterie track"] = lambda: measure_process(*COTERIE, "track", dated, "--every", "day", "-o", new())
    weights = "weight" if network.weighted else None
    return {
        **{name: lambda call=call: call for name, call in calls.items()},
        "peer: NetworKit PLM": lambda: CONTENDERS["NetworKit PLM"](network),
        "peer: NetworKit map equation": lambda: CONTENDERS["NetworKit map equation"](network),
        "peer: NetworKit's cliques": lambda: partial(_list_cliques, networkit_of(network)),
        "multilevel": lambda: partial(coterie.detect, network, "multilevel"),
        "peer: igraph's multilevel": lambda: partial(igraph_of(network).community_multilevel, weights),
    }


def _list_cliques(graph: object) -> None:
    networkit.clique.MaximalCliques(graph).run()


def timed(prepare: Callable[[], Callable[[], object]]) -> float | str:
    try:
        return best_of(prepare(), runs=3, budget=0.5)[0]
    except coterie.InputError:
        return "refused"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("shapes", nargs="*", help=f"of {', '.join(SHAPES)}; by default all")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the paths whose names match")
    given = parser.parse_args()
    for shape in given.shapes or SHAPES:
        cells: dict[str, list] = {}
        with tempfile.TemporaryDirectory() as scratch:
            for links in SIZES:
                write_shape(shape, links, Path(scratch) / str(links))
                for name, prepare in paths(Path(scratch) / str(links)).items():
                    if not re.search(given.only, name):
                        continue
                    row = cells.setdefault(name, [])
                    if not row:
                        timed(prepare)  # loads libraries and compiled code
                    too_slow = bool(row) and (isinstance(row[-1], str) or row[-1] > SLOW)
                    row.append("not run" if too_slow else timed(prepare))
                    print(shape, links, name, row[-1], file=sys.stderr)
        ratio = SIZES[2] / SIZES[1]
        rows = [
            (name, *row, None if isinstance(row[2], str) else row[2] / row[1] / ratio) for name, row in cells.items()
        ]
        table(shape, ("path", *(f"{links:,} links" for links in SIZES), "growth"), rows)


if __name__ == "__main__":
    main()
