"""The share of the engine's work that only one thread can do, measured on one thread.

Work is parallel while a node proposes its move, and inside any call that hands several items to the threads. All else
is serial: applying the moves, growing small groups, and Python and NumPy between the kernels.
"""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from benchmarks.core import NETWORKS, load
from benchmarks.harness import arguments, table, targets
from coterie import Network
from coterie.core.sizes import HUMAN_SIZE
from coterie.methods.bounded import connected, levels, local_moves, people_level
from coterie.methods.bounded.local_moves import DONE, _apply, _propose
from coterie.methods.bounded.partition import partition
from coterie.runtime import threads


@intrinsic
def cycles(_: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(64), [])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.readcyclecounter"), [])

    return numba.int64(), emit


@numba.njit(error_model="numpy")
def clocked_batches(objective, level, partition, sweep, scratch, board, stop, repriced):  # type: ignore[no-untyped-def]
    """`run_batches` for one thread. Also returns the share of its time that went to proposing."""
    moved, proposing, start = 0, 0, cycles()
    for first in range(board[DONE], stop, sweep.batch_chunks):
        last, opened = min(first + sweep.batch_chunks, stop), cycles()
        for chunk in range(first, last):
            _propose(0, objective, level, partition, sweep, scratch, repriced, chunk, last)
        proposing += cycles() - opened
        sweep.batch[0] += 1
        for chunk in range(first, last):
            moved += _apply(objective, level, partition, sweep, chunk)
    return moved, proposing / (cycles() - start)


def seconds_by_part(network: Network) -> tuple[Counter[str], np.ndarray]:
    spent: Counter[str] = Counter()

    def batches(_: int, *given: Any) -> int:
        start = time.perf_counter()
        moved, proposing = clocked_batches(*given)
        seconds = time.perf_counter() - start
        spent.update(parallel=seconds * proposing, applying=seconds * (1 - proposing))
        return moved

    def spread(work: Callable[[Any], Any], items: list[Any]) -> list[Any]:
        start, results = time.perf_counter(), [work(item) for item in items]
        spent["parallel"] += (time.perf_counter() - start) * (len(items) > 1)
        return results

    with (
        threads.using(1),
        patch.object(local_moves, "run_batches", batches),
        patch.object(threads, "parallel_map", lambda work, items, **_: spread(work, list(items))),
        patch.object(levels, "share_out", spread),
        patch.object(connected, "share_out", spread),
        patch.object(people_level, "share_out", spread),
    ):
        start, labels = time.perf_counter(), partition(network.graph, "flow", size=HUMAN_SIZE)
        spent["all"] = time.perf_counter() - start
    return spent, labels


def main() -> None:
    data, rows = arguments(__doc__).parse_args().data, []
    for name in NETWORKS:
        network = load(data, name)[0]
        spent, labels = min((seconds_by_part(network) for _ in range(6)), key=lambda run: run[0]["all"])
        assert (labels == partition(network.graph, "flow", size=HUMAN_SIZE)).all()  # the clocked run is the real one
        rows.append((name, spent["all"], 1 - spent["parallel"] / spent["all"], spent["applying"] / spent["all"]))
    table("`flow` on one thread", ("network", "seconds", "serial share", "of which applying moves"), rows)
    targets([("the largest serial share", max(row[2] for row in rows), "<=", 0.07)])


if __name__ == "__main__":
    main()
