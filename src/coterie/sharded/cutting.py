"""Which groups share a shard."""

import heapq

import numpy as np

from coterie.core.csr import find_root, join
from coterie.core.pairs import distinct_pairs
from coterie.runtime.jit import kernel

_GROWTH = (1 / 64, 1 / 8, 1)  # of a shard's load: the limits within which groups unite


def shards_of(pairs: tuple[np.ndarray, np.ndarray, np.ndarray], loads: np.ndarray, limit: float) -> np.ndarray:
    """Each group's shard, or -1 if it has no load. `pairs` are the voting groups, those wanted or -1, and the votes.

    Groups unite along the most votes for their size, into ever larger ones up to the load `limit`.
    """
    loads, loaded = loads.copy(), np.append(loads > 0, False)
    kept = loaded[pairs[0]] & loaded[pairs[1]]
    firsts, seconds, votes = (column[kept] for column in pairs)
    united = number = np.arange(len(loads), dtype=np.int32)
    for share in _GROWTH:
        firsts, seconds, votes = _summed(firsts, seconds, votes, number)
        order = np.argsort(-votes / np.minimum(loads[firsts], loads[seconds]), kind="stable")
        number = _united(firsts[order], seconds[order], loads, share * limit)
        united = number[united]
        del order
    roots = np.flatnonzero(loads)
    roots = roots[np.argsort(-loads[roots], kind="stable")]
    shard = np.full(len(loads), -1, np.int32)
    shard[roots] = _packed(loads[roots], int(np.ceil(loads.sum() / limit * (1 - 1e-9))))  # not one more for rounding
    return shard[united]


def _summed(firsts: np.ndarray, seconds: np.ndarray, votes: np.ndarray, number: np.ndarray) -> list[np.ndarray]:
    """Each pair once, with its groups renumbered."""
    keys, _, votes = distinct_pairs(firsts, seconds, votes, number)[0]
    return [(keys >> 32).astype(np.int32), (keys.astype(np.uint32) >> 1).view(np.int32), votes.ravel()]


@kernel
def _united(firsts: np.ndarray, seconds: np.ndarray, loads: np.ndarray, limit: float) -> np.ndarray:
    """Each group's root once the pairs, in this order, have united within the limit. A root has the load of all."""
    parent = np.arange(len(loads)).astype(np.int32)
    for pair in range(len(firsts)):
        first, second = find_root(parent, np.int64(firsts[pair])), find_root(parent, np.int64(seconds[pair]))
        if first != second and loads[first] + loads[second] <= limit:
            join(parent, first, second)
            loads[min(first, second)], loads[max(first, second)] = loads[first] + loads[second], 0
    for group in range(len(parent)):
        parent[group] = parent[parent[group]]
    return parent


def _packed(loads: np.ndarray, shards: int) -> list[int]:
    """Each load in turn goes to the lightest shard."""
    heap, chosen = [(0.0, shard) for shard in range(shards)], []
    for load in loads.tolist():
        chosen.append(heap[0][1])
        heapq.heapreplace(heap, (heap[0][0] + load, heap[0][1]))
    return chosen
