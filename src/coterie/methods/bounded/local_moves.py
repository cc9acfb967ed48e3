"""Sweeps of single-node moves, on several threads, with the result of one.

A level's nodes are cut into chunks, and runs of chunks are batches. Each batch has two phases:

1. Propose. Any thread claims the next chunk and lists the moves that its nodes want, against the frozen partition.
2. Apply. When every chunk is done, thread 0 alone makes those moves in the nodes' order, and opens the next batch.

The threads meet only on the board, three counters of chunks with `DONE <= CLAIMED <= OPEN`. A thread claims a chunk by
raising `CLAIMED` with compare-and-swap and reports it by raising `DONE`. Only thread 0 raises `OPEN`, or closes it.

- The partition changes only while `DONE == OPEN`, when no chunk can be claimed and none is under way.
- Proposing writes only what belongs to the chunk's own nodes, and the thread's own scratch and stirs. No stir is read
  in the batch that wrote it.
- Chunks and batches depend on the graph alone, and stirs are read as a sum over threads. So who proposed what never
  shows in the result, and thread 0 finishes alone if no helper ever starts.
- A proposal that an earlier move of its batch has made stale is priced again, so no community passes `limit`.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.methods.bounded.appeal import Scratch, Workspace, weights_into
from coterie.methods.bounded.objective import (
    Level,
    Objective,
    Partition,
    exit_slope,
    join_cost,
    leave_cost,
    shift,
    spare_community,
)
from coterie.methods.bounded.proposals import ALONE, MOVE, Unrest, keep_gaining, keep_tempted, list_due, stir_neighbours
from coterie.methods.bounded.tuning import (
    BATCHES,
    CALL_COST,
    CHUNK_COST,
    LEAST_GAIN,
    MOST_BATCH_CHUNKS,
    MOST_BATCH_COST,
    MOST_THREADS,
    SETTLED,
    SPINS,
    VISIT_COST,
)
from coterie.runtime.intrinsics import atomic_add, atomic_load, atomic_replace, yield_core
from coterie.runtime.jit import kernel, step
from coterie.runtime.threads import run_with_helpers, thread_count

# Entries of the board through which threads share out chunks, on cache lines of their own.
CLAIMED, OPEN, DONE, BOARD_SIZE = 8, 9, 24, 40
CLOSED = -1


class Sweep(NamedTuple):
    """How a level is cut up, and what its sweeps remember."""

    cuts: np.ndarray  # uint64: chunk `c` is the nodes from `cuts[c]` to `cuts[c + 1]`
    batch_chunks: int
    call_chunks: int  # between two returns to Python
    moves: np.ndarray  # MOVE: chunk `c` lists its own from `cuts[c]` on
    proposed: np.ndarray  # uint64, per chunk: how many
    unrest: Unrest
    changed: np.ndarray  # int32, per community: the last batch that changed it
    batch: np.ndarray  # one int32: the number of the present batch


def first_sweep(level: Level) -> Sweep:
    """Every node with a link is due."""
    nodes, indptr = len(level.nodes), level.indptr.view(np.int64)
    cost_before = indptr + np.arange(0, VISIT_COST * (nodes + 1), VISIT_COST)
    batch_cost = min(int(cost_before[-1]) // BATCHES + 1, MOST_BATCH_COST)
    batch_chunks = min(batch_cost // CHUNK_COST + 1, MOST_BATCH_CHUNKS)
    cuts = np.append(np.searchsorted(cost_before, np.arange(0, cost_before[-1], batch_cost // batch_chunks)), nodes)
    threads = min(thread_count(), max(batch_chunks // 2, 1), MOST_THREADS)
    slack = np.where(indptr[1:] > indptr[:-1], np.float32(-1), np.float32(0))
    return Sweep(
        cuts=cuts.astype(np.uint64),
        batch_chunks=batch_chunks,
        call_chunks=CALL_COST // batch_cost * batch_chunks,
        moves=np.empty(nodes, MOVE),
        proposed=np.empty(len(cuts), np.uint64),
        unrest=Unrest(slack, np.zeros((threads, 2, nodes), np.uint32), np.zeros(1, np.int64)),
        changed=np.zeros(2 * nodes, np.int32),
        batch=np.zeros(1, np.int32),
    )


def move_nodes(plan: Sequence[Objective], level: Level, partition: Partition, sweep: Sweep, space: Workspace) -> None:
    """Sweep once under each objective of the plan, until few nodes move and, if the price rises, nothing overflows."""
    chunks, threads, rising = len(sweep.cuts) - 1, len(sweep.unrest.stirs), plan[0] != plan[-1]

    def work(objective: Objective, board: np.ndarray, stop: int, thread: int) -> int:
        return run_batches(thread, objective, level, partition, sweep, space.scratch, board, stop, rising)

    for objective in plan:
        moved = 0
        for first in range(0, chunks, sweep.call_chunks):
            board = np.zeros(BOARD_SIZE, np.int64)
            board[CLAIMED] = board[OPEN] = board[DONE] = first
            stop = min(first + sweep.call_chunks, chunks)
            try:
                moved += run_with_helpers(partial(work, objective, board, stop), threads)
            finally:
                board[OPEN] = CLOSED  # after Ctrl-C, no other thread may wait on
        sweep.unrest.parity[0] ^= 1
        if moved <= SETTLED * len(level.nodes) and not (rising and overflows(objective, partition)):
            break


def overflows(objective: Objective, partition: Partition) -> bool:
    return bool(partition.communities()["people"].max() > objective.cap)


@kernel
def run_batches(
    thread: int,
    objective: Objective,
    level: Level,
    partition: Partition,
    sweep: Sweep,
    scratch: Scratch,
    board: np.ndarray,
    stop: int,
    repriced: bool,
) -> int:
    """Work through the chunks from the board's first to `stop`. Thread 0 leads, and returns how many nodes moved."""
    moved, idle, first = 0, 0, board[DONE] if thread == 0 else 0
    opened = first
    while True:
        chunk, limit = atomic_load(board, CLAIMED), atomic_load(board, OPEN)
        if limit == CLOSED:
            return moved
        if chunk < limit:
            if atomic_replace(board, CLAIMED, chunk, chunk + 1):
                _propose(thread, objective, level, partition, sweep, scratch, repriced, chunk, limit)
                atomic_add(board, DONE, 1)
            idle = 0
        elif thread == 0 and atomic_load(board, DONE) == opened:
            sweep.batch[0] += 1
            for done in range(first, opened):
                moved += _apply(objective, level, partition, sweep, done)
            first, opened = opened, min(opened + sweep.batch_chunks, stop)
            atomic_replace(board, OPEN, limit, opened if opened > first else CLOSED)
        else:
            idle += 1
            if idle > SPINS:  # the thread that we wait for has most likely lost its core
                yield_core()


@step
def _propose(
    thread: int,
    objective: Objective,
    level: Level,
    partition: Partition,
    sweep: Sweep,
    scratch: Scratch,
    repriced: bool,
    chunk: int,
    limit: int,
) -> None:
    first, last = sweep.cuts[chunk], sweep.cuts[chunk + 1]
    moves = sweep.moves[first:last]
    count = list_due(objective, partition, sweep.unrest, repriced, first, last, moves)
    count = keep_tempted(objective, level, partition, sweep.unrest.slack, scratch, moves[:count])
    count = keep_gaining(objective, level, partition, moves[:count])
    stir_neighbours(thread, level, partition.labels, sweep.unrest, moves[:count], sweep.cuts[limit])
    sweep.proposed[chunk] = count


@step
def _apply(objective: Objective, level: Level, partition: Partition, sweep: Sweep, chunk: int) -> int:
    labels, sums, total = partition.labels, partition.sums, partition.total_exit[0]
    moved, batch = 0, sweep.batch[0]
    for place in range(sweep.cuts[chunk], sweep.cuts[chunk] + sweep.proposed[chunk]):
        move = sweep.moves[place]
        node, own_weight, weight = move.node, move.own_weight, move.weight
        own, mover = labels[node], level.nodes[node]
        if move.target == ALONE and partition.used[0] == len(sums):
            continue
        target = spare_community(partition) if move.target == ALONE else move.target
        # The proposal still holds unless a node has entered or left one of the two communities.
        if sweep.changed[own] == batch or sweep.changed[target] == batch:
            own_weight, weight = weights_into(level, labels, node, own, target)
            cost = leave_cost(objective, sums[own], mover, own_weight)
            cost += join_cost(objective, sums[target], mover, own_weight, weight, total, exit_slope(objective, total))
            if cost >= -LEAST_GAIN * mover.exit or sums[target].people + mover.people > objective.limit:
                sweep.unrest.slack[node] = -1
                continue
        shift(objective, sums[own], mover, own_weight, -1.0)
        shift(objective, sums[target], mover, weight, 1.0)
        labels[node], sweep.changed[own], sweep.changed[target] = target, batch, batch
        partition.used[0] += move.target == ALONE
        total += objective.exit_per_link * (np.float64(own_weight) - weight)
        moved += 1
    partition.total_exit[0] = total
    return moved
