"""Time from a CSV or Parquet edge list to a graph that still knows its ids: Coterie, igraph, NetworKit and pandas.

python -m benchmarks.reading [--edges 1000000 10000000]
python -m benchmarks.reading --edges --before PYTHON  # posts, beside the release that another interpreter has
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, measure_process, table, targets
from benchmarks.themes import write_posts

EDGES_PER_PERSON = 10
GROUP = 50
_PIECE = 5_000_000
IDS = {
    "numeric": lambda number: number,
    "16 digits": lambda number: 10**15 + number * 88_675_123 % (8 * 10**15),
    "text": lambda number: "user_" + (number * 7919).cast(pl.String),
}


def write_edges(path: Path, edges: int, ids: str, *, header: bool = True) -> None:
    """Rows in random order, seven in ten of them within a group. Written in pieces, so that any size fits."""
    rng, people = np.random.default_rng(0), max(edges // EDGES_PER_PERSON // GROUP, 1) * GROUP
    names = rng.permutation(people)

    def piece(rows: int) -> pl.DataFrame:
        source = rng.integers(0, people, rows)
        near = source - source % GROUP + rng.integers(0, GROUP, rows)
        target = np.where(rng.random(rows) < 0.7, near, rng.integers(0, people, rows))
        frame = pl.DataFrame({"source": names[source], "target": names[target]})
        return frame.select(IDS[ids](pl.col(end)).alias(end) for end in frame.columns)

    sizes = [min(_PIECE, edges - start) for start in range(0, edges, _PIECE)]
    if path.suffix == ".parquet":
        pl.concat(map(piece, sizes)).write_parquet(path)
        return
    with path.open("wb") as file:
        for number, rows in enumerate(sizes):
            separator = "," if path.suffix == ".csv" else " "
            piece(rows).write_csv(file, include_header=header and not number, separator=separator)


def with_pandas(read: Callable[[], object]) -> int:
    """The usual recipe for a simple undirected graph, and its number of edges."""
    import pandas as pd
    from scipy.sparse import coo_array

    frame = read()
    codes, ids = pd.factorize(pd.concat([frame["source"], frame["target"]], ignore_index=True))
    sources, targets = codes.astype(np.int32).reshape(2, -1)
    matrix = coo_array((sources != targets, (sources, targets)), shape=(len(ids),) * 2).tocsr()
    return (matrix + matrix.T).nnz // 2


def peers(path: Path, spaced: Path, ids: str) -> dict[str, Callable[[], int]]:
    """Each peer's quickest way that keeps the ids. igraph and NetworKit get the same rows with spaces and no header."""
    import igraph
    import networkit
    import pandas as pd

    if path.suffix == ".parquet":
        return {"pandas + SciPy": lambda: with_pandas(lambda: pd.read_parquet(path))}
    dense = ids == "numeric"  # ids from 0 up serve as positions

    def with_igraph() -> int:
        read = igraph.Graph.Read_Edgelist if dense else igraph.Graph.Read_Ncol
        return read(str(spaced), directed=False).simplify().ecount()

    def with_networkit() -> int:
        graph = networkit.graphio.EdgeListReader(" ", 0, continuous=dense).read(str(spaced))
        return graph.numberOfEdges() - graph.numberOfSelfLoops()

    return {
        "igraph": with_igraph,
        "NetworKit": with_networkit,
        "pandas + SciPy": lambda: with_pandas(lambda: pd.read_csv(path)),
        "pandas (PyArrow) + SciPy": lambda: with_pandas(lambda: pd.read_csv(path, engine="pyarrow")),
    }


def compare(folder: Path, edges: int, ids: str, suffix: str) -> list[object]:
    path, spaced = folder / f"edges{suffix}", folder / "edges.txt"
    write_edges(path, edges, ids)
    if suffix == ".csv":
        write_edges(spaced, edges, ids, header=False)
    ours, found = best_of(lambda: coterie.read(path).edge_count)
    theirs = {}
    for name, read in peers(path, spaced, ids).items():
        theirs[name], count = best_of(read, runs=3)
        if count != found:
            raise RuntimeError(f"{name} read {count} edges, and Coterie {found}")
    fastest = min(theirs, key=theirs.__getitem__)
    _, peak = measure_process(*COTERIE[:1], "-c", "import coterie, sys; coterie.read(sys.argv[1])", path)
    return [suffix[1:], ids, edges, ours, round(peak), fastest, theirs[fastest], theirs[fastest] / ours]


def write_tweets(path: Path, count: int, people: int = 10_000) -> Path:
    """Tweets as Twitter's v1.1 gave them, a line each. Three in ten are retweets, and one in ten a reply."""

    def account(number: int) -> dict[str, object]:
        return {"id": number + 1, "id_str": str(number + 1), "screen_name": f"user{number}", "name": f"User {number}"}

    def tweet(number: int, author: int, other: int) -> dict[str, object]:
        tag, answers = f"tag{author // 20}", number % 10 == 9
        return {
            "created_at": "Wed Jan 31 12:00:00 +0000 2024",
            "id_str": str(1_311_516_759_472_640_001 + number),
            "full_text": f"With @user{other} we talked for hours about what the town should do next #{tag} {number}",
            "entities": {"hashtags": [{"text": tag}], "user_mentions": [account(other)], "urls": []},
            "in_reply_to_user_id_str": str(other + 1) if answers else None,
            "in_reply_to_screen_name": f"user{other}" if answers else None,
            "user": {**account(author), "description": "Tea, opera and the town. " * 4, "followers_count": other},
        }

    with path.open("w") as file:
        for number, author in enumerate(np.random.default_rng(0).integers(people, size=count).tolist()):
            other = (author + 1 + number % 7) % people
            post = tweet(number, author, other)
            if number % 10 < 3:
                post["retweeted_status"] = tweet(count + number, other, (other + 1) % people)
            print(json.dumps(post), file=file)
    return path


_TIMED_READING = """
import sys, timeit, coterie
print(min(timeit.repeat(lambda: coterie.read(sys.argv[1]), "import gc; gc.enable()", number=1, repeat=3)))
"""


def compare_posts(folder: Path, data: Path, before: Path) -> list[tuple[str, float, str, float]]:
    real = folder / "twitter-congress.csv"
    pl.read_csv(data / "twitter-congress" / "posts.csv.gz", infer_schema=False).write_csv(real)
    rows = []
    short = write_posts(folder / "generated.csv", 500_000)
    for file in real, short, write_tweets(folder / "generated-v1.jsonl", 100_000):
        calls = [[python, "-c", _TIMED_READING, str(file)] for python in (sys.executable, str(before))]
        turns = [[float(subprocess.check_output(call, cwd=folder)) for call in calls] for _ in range(3)]
        ours, theirs = np.min(turns, axis=0).tolist()  # in turns, since the machine's pace drifts
        rows.append((file.name, ours, theirs, theirs / ours))
    table("From posts to a network", ("file", "Coterie s", "earlier release s", "times faster"), rows)
    return [(f"{row[0]}: times faster than the earlier release", row[-1], ">=", 1) for row in rows]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--edges", type=int, nargs="*", default=[1_000_000, 10_000_000])
    parser.add_argument("--before", type=Path, help="a Python with an earlier release, to time posts against")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_edges(folder / "warm.csv", 1000, "text")
        coterie.read(folder / "warm.csv")
        cases = ((edges, ids, suffix) for suffix in (".csv", ".parquet") for ids in IDS for edges in given.edges)
        rows = [compare(folder, *case) for case in cases]
        columns = ("format", "ids", "edges", "Coterie s", "MiB", "fastest peer", "peer s", "times faster")
        table("From a file to a network", columns, rows)
        goals = [(f"{row[0]}, {row[1]} ids, {row[2]:,} edges: times faster", row[-1], ">=", 2) for row in rows]
        targets([*goals, *(compare_posts(folder, given.data, given.before) if given.before else ())])


if __name__ == "__main__":
    main()
