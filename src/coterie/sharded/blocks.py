"""A block: the links of a run of people, on one worker. How the network is cut into blocks changes no result."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from coterie.core.csr import UNWEIGHTED, Graph, group_by, offsets, strengths, weight_at
from coterie.runtime.jit import kernel, step

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class Block(NamedTuple):
    first: int  # the person of row 0
    graph: Graph  # whose indices are people of the whole network


class Pulls(NamedTuple):
    """For each person, the weight of their links into their own group, and into the best of the others."""

    own: np.ndarray  # float64
    best: np.ndarray  # int32: that group, or -1 if they have no link to another
    weight: np.ndarray  # float64


class Rows(NamedTuple):
    """Some consecutive rows of a shard's graph."""

    degrees: np.ndarray
    strengths: np.ndarray  # in the whole network
    groups: np.ndarray
    indices: np.ndarray
    weights: np.ndarray


def pulls_in(block: Block, labels: np.ndarray, full: np.ndarray, *, discount: float, salt: int) -> Pulls:
    """The best group has the most weight, times the discount if it is full. `salt` draws how ties fall."""
    graph, people = block.graph, len(block.graph.indptr) - 1
    pulls = Pulls(np.zeros(people), np.full(people, -1, np.int32), np.zeros(people))
    slots = 4 * int(np.diff(graph.indptr).max(initial=1))
    table = np.full(slots, -1, np.int32), np.zeros(slots), np.empty(slots, np.int64)
    own = labels[block.first : block.first + people].copy()
    _weigh_groups(graph, labels.take(graph.indices), own, full, discount, (salt << 32) + block.first, *table, pulls)
    return pulls


@step
def _mixed(value: int) -> np.uint64:
    bits = np.uint64(value) * _GOLDEN
    return (bits ^ bits >> np.uint64(32)) * _GOLDEN


@kernel
def _weigh_groups(
    graph: Graph,
    linked: np.ndarray,
    own: np.ndarray,
    full: np.ndarray,
    discount: float,
    salt: int,
    groups: np.ndarray,
    weights: np.ndarray,
    found: np.ndarray,
    pulls: Pulls,
) -> None:
    """Each row sums its weights in a hash table of its own size, which stays in the cache."""
    for row in range(len(own)):
        first, last, slots, count = graph.indptr[row], graph.indptr[row + 1], 2, 0
        while slots < 2 * (last - first):
            slots *= 2
        for link in range(first, last):
            slot = np.int64(np.uint64(linked[link]) * _GOLDEN >> np.uint64(32)) & (slots - 1)
            while groups[slot] >= 0 and groups[slot] != linked[link]:
                slot = (slot + 1) & (slots - 1)
            found[count] = slot
            count += groups[slot] < 0
            groups[slot] = linked[link]
            weights[slot] += weight_at(graph.weights, link)
        most, start = 0.0, np.int64(_mixed(salt + row) >> np.uint64(32)) * count >> 32
        for turn in range(start, start + count):
            slot = found[turn - count if turn >= count else turn]
            group, weight = groups[slot], weights[slot]
            groups[slot], weights[slot] = -1, 0.0
            if group == own[row]:
                pulls.own[row] = weight
            elif weight > most and (pull := weight * discount if full[group] else weight) > most:
                most, pulls.best[row], pulls.weight[row] = pull, group, weight


def inner_links(
    block: Block, groups: np.ndarray, places: np.ndarray, *, starts: np.ndarray, batches: np.ndarray
) -> list[list[Rows]]:
    """For each shard of each batch, the links within it that this block has.

    Shard `s` has the people whose `places` are from `starts[s]` up to the next start, in their own order.
    """
    graph, people = block.graph, slice(block.first, block.first + len(block.graph.indptr) - 1)
    shards = np.searchsorted(starts, places[people], "right") - 1
    row_starts, rows = group_by(shards, len(starts) - 1)
    sums = np.zeros(len(rows), np.int32), strengths(graph)[rows], groups[people][rows]
    kept = Rows(*sums, np.empty_like(graph.indices), np.empty_like(graph.weights))
    _keep_inner(graph, places, rows, starts[shards], starts[shards + 1], kept)
    spans = zip(pairwise(row_starts), pairwise(offsets(kept.degrees)[row_starts]), strict=True)
    # Copies, or no piece could be spilled before all are.
    pieces = [
        Rows(*(each[a:b].copy() for each in kept[:3]), *(each[c:d].copy() for each in kept[3:]))
        for (a, b), (c, d) in spans
    ]
    return [pieces[first:last] for first, last in pairwise(batches)]


@kernel
def _keep_inner(
    graph: Graph, places: np.ndarray, rows: np.ndarray, starts: np.ndarray, stops: np.ndarray, kept: Rows
) -> None:
    count = 0
    for position, row in enumerate(rows):
        before = count
        for link in range(graph.indptr[row], graph.indptr[row + 1]):
            place = places[graph.indices[link]]
            kept.indices[count] = place - starts[row]
            if len(graph.weights):
                kept.weights[count] = graph.weights[link]
            count += (starts[row] <= place) & (place < stops[row])
        kept.degrees[position] = count - before


def shard_of_pieces(pieces: Sequence[Rows]) -> tuple[Graph, np.ndarray, np.ndarray]:
    """A shard's graph and its people's strengths and groups, from what each block has of it."""
    rows = Rows(*map(np.concatenate, zip(*pieces, strict=True)))
    return Graph(offsets(rows.degrees), rows.indices, rows.weights), rows.strengths, rows.groups


def tidied_block(block: Block, kept_before: np.ndarray, *, weighted: bool) -> Block:
    """The block without the people, who have no link, at whom the count `kept_before` does not rise."""
    (indptr, indices, weights), first = block.graph, block.first
    kept = np.diff(kept_before[first : first + len(indptr)]) > 0
    graph = Graph(offsets(np.diff(indptr)[kept]), kept_before.take(indices), weights if weighted else UNWEIGHTED)
    return Block(int(kept_before[first]), graph)
