"""What the tests of studies share."""

import time

import polars as pl
import psutil

import coterie
from tests.support import clique


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def tagged_network(groups=6, size=12):
    """A ring of cliques, whose members share eight hashtags each."""
    starts = range(0, groups * size, size)
    rows = [pair for start in starts for pair in clique(range(start, start + size))]
    rows += [(start, (start + size + 1) % (groups * size)) for start in starts]
    tags = [(str(node), f"#t{node // size}x{tag}") for node in range(groups * size) for tag in range(8)]
    edges = pl.DataFrame(rows, ["source", "target"], orient="row").cast(pl.String)
    network = coterie.read(edges, attributes=pl.DataFrame(tags, ["node", "attribute"], orient="row"))
    return network, [set(map(str, range(start, start + size))) for start in starts]


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
