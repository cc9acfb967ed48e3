"""Which nodes of a chunk want to move, and where to. It reads the partition and never changes it.

Each step is a loop of its own over those whom the last one kept, with no branch on the data. The processor can then
work on several nodes at once, which it cannot while one node goes through all the steps.

A node is visited only when its *slack* has run out. That starts as the lead of its community over the next best, in
links, and each neighbour's move *stirs* some of it away. So a hub is not visited again for every follower who moves.
"""

from typing import NamedTuple

import numpy as np

from coterie.methods.bounded.appeal import Scratch, add_weight, chance_rates, favourite, link_weight
from coterie.methods.bounded.objective import (
    Level,
    Objective,
    Partition,
    alone_cost,
    exit_slope,
    join_cost,
    leave_cost,
    size_change,
)
from coterie.methods.bounded.tuning import BENEFIT_OF_DOUBT, CACHED_NODES, LEAST_GAIN, PATIENCE
from coterie.runtime.intrinsics import choose, prefetch
from coterie.runtime.jit import step

MOVE = np.dtype([("node", "u4"), ("target", "u4"), ("own_weight", "f4"), ("weight", "f4")])
STAYS, ALONE = np.uint32(2**32 - 1), np.uint32(2**32 - 2)  # targets
_DUE, _NEVER = np.float32(-1), np.float32(np.inf)  # slacks
# Stirs are whole numbers, so that their sum is the same however the threads shared them.
_STIR_UNIT, _MOST_STIR = np.float32(1 / 8), np.float32(2**24)


class Unrest(NamedTuple):
    """What says when a level's nodes are due for a visit."""

    slack: np.ndarray  # float32, per node; negative when due
    stirs: np.ndarray  # uint32, per thread, per parity of the sweep that will read them, and per node
    parity: np.ndarray  # one int64: of the present sweep


@step
def list_due(
    objective: Objective,
    partition: Partition,
    unrest: Unrest,
    repriced: bool,
    first: np.uint64,
    last: np.uint64,
    moves: np.ndarray,
) -> np.uint64:
    """List the nodes from `first` to `last` whose slack has run out.

    If sizes are `repriced`, which only happens among people, so has a slack that is less than what leaving would save.
    """
    slack, stirs = unrest.slack, unrest.stirs[0, unrest.parity[0]]
    for thread in range(1, len(unrest.stirs)):
        others = unrest.stirs[thread, unrest.parity[0]]
        for node in range(first, last):
            stirs[node], others[node] = stirs[node] + others[node], 0
    for node in range(first, last):
        slack[node], stirs[node] = slack[node] - np.float32(stirs[node]) * _STIR_UNIT, 0
    for node in range(first, last if repriced else first):
        relief = size_change(objective, partition.sums[partition.labels[node]].people, -1.0)
        slack[node] = min(slack[node], choose(slack[node] * objective.link_price + relief < 0, _DUE, _NEVER))
    due = np.uint64(0)
    for node in range(first, last):
        moves[due].node = node
        due += np.uint64(slack[node] < 0)
    return due


@step
def keep_tempted(
    objective: Objective, level: Level, partition: Partition, slack: np.ndarray, scratch: Scratch, moves: np.ndarray
) -> np.uint64:
    """Visit these nodes, and keep those to whom another community, or being alone, appeals about as much as theirs.

    Whoever is alone has nothing to lose, and is kept if any community has room.
    """
    labels, per_link, per_price = partition.labels, 1 / objective.exit_per_link, 1 / objective.link_price
    for place in range(np.uint64(len(moves))):
        _fetch_ahead(level, partition, scratch, moves, place)
        move = moves[place]
        node, found = move.node, np.uint64(0)
        for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
            found = add_weight(scratch, found, labels[level.indices[link]], link_weight(level, link))
        own, mover, home = labels[node], level.nodes[node], partition.sums[labels[node]]
        move.own_weight = scratch.weights[own]
        rival, move.weight, appeal = favourite(objective, partition.sums, scratch, found, mover, own)
        per_flow, per_skew = chance_rates(objective, mover)
        hold = move.own_weight - per_flow * (home.flow - mover.flow) - per_skew * (home.skew - mover.skew)
        strength = (2 * mover.exit + mover.skew) * per_link
        slack[node] = abs(hold - max(appeal, 0.0)) + PATIENCE * strength
        relief = size_change(objective, home.people, -mover.people) * per_price
        tempted = max(appeal, 0.0) + BENEFIT_OF_DOUBT * strength > hold + relief
        move.target = choose(choose(home.people > mover.people, tempted, rival != own), rival, STAYS)
    return _drop_staying(moves)


@step
def _fetch_ahead(level: Level, partition: Partition, scratch: Scratch, moves: np.ndarray, place: np.uint64) -> None:
    """Start loading what the next few visits will read, each a step further along its chain of look-ups."""
    labels, last = partition.labels, np.uint64(len(moves) - 1)
    node = moves[min(place + np.uint64(6), last)].node
    prefetch(level.indices, level.indptr[node])
    prefetch(level.nodes, node)
    prefetch(partition.sums, labels[node])
    if len(labels) <= CACHED_NODES:
        return
    node = moves[min(place + np.uint64(4), last)].node
    for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
        prefetch(labels, level.indices[link])
    node = moves[min(place + np.uint64(2), last)].node
    for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
        prefetch(partition.sums, labels[level.indices[link]])
        prefetch(scratch.weights, labels[level.indices[link]])


@step
def keep_gaining(objective: Objective, level: Level, partition: Partition, moves: np.ndarray) -> np.uint64:
    """Price these moves, and being alone instead, and keep what improves the objective."""
    sums, total = partition.sums, partition.total_exit[0]
    slope = exit_slope(objective, total)
    for place in range(np.uint64(len(moves))):
        move = moves[place]
        own, mover = partition.labels[move.node], level.nodes[move.node]
        joining = join_cost(objective, sums[move.target], mover, move.own_weight, move.weight, total, slope)
        joining = choose(move.target != own, joining, np.inf)
        alone = alone_cost(objective, mover, move.own_weight, total, slope)
        alone = choose(sums[own].people > mover.people, alone, np.inf)
        cost = leave_cost(objective, sums[own], mover, move.own_weight) + min(joining, alone)
        move.target = choose(cost < -LEAST_GAIN * mover.exit, choose(alone < joining, ALONE, move.target), STAYS)
        move.weight = choose(alone < joining, np.float32(0), move.weight)
    return _drop_staying(moves)


@step
def _drop_staying(moves: np.ndarray) -> np.uint64:
    kept = np.uint64(0)
    for place in range(np.uint64(len(moves))):
        leaves = moves[place].target != STAYS
        moves[kept] = moves[place]
        kept += np.uint64(leaves)
    return kept


@step
def stir_neighbours(
    thread: int, level: Level, labels: np.ndarray, unrest: Unrest, moves: np.ndarray, next_batch: np.uint64
) -> None:
    """Stir the neighbours that these nodes do not join. From the node `next_batch` on, this sweep still reads it."""
    stirs, parity = unrest.stirs[thread], np.uint64(unrest.parity[0])
    for place in range(np.uint64(len(moves))):
        node, target = moves[place].node, moves[place].target
        for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
            neighbour = level.indices[link]
            # The link may be lost to the neighbour's community and won by its rival, so it counts twice.
            stir = np.uint32(min(link_weight(level, link) * (np.float32(2) / _STIR_UNIT), _MOST_STIR)) + np.uint32(1)
            stirs[parity ^ np.uint64(neighbour < next_batch), neighbour] += stir * (labels[neighbour] != target)
