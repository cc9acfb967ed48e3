"""The engine's first level: people as nodes, numbered in the order in which they are visited.

A sweep then reads its memory from one end to the other, and rows of one length follow each other.
"""

from typing import NamedTuple

import numpy as np

from coterie.core.csr import Graph, group_by, offsets, rows_of
from coterie.core.pairs import graph_of_rows
from coterie.methods.bounded.objective import SUMS, Level
from coterie.methods.bounded.pagerank import walk_flows
from coterie.methods.bounded.tuning import TIED_DEGREE
from coterie.runtime.intrinsics import prefetch
from coterie.runtime.jit import kernel
from coterie.runtime.threads import share_out, spans


class Ties(NamedTuple):
    """A network as the objective sees it, in the graph's own order."""

    graph: Graph  # undirected
    scale: float  # of its weights
    exits: np.ndarray  # float64 per person, like the next two
    flows: np.ndarray
    skews: np.ndarray


def undirected_ties(graph: Graph, scale: float, time: float, strengths: np.ndarray) -> Ties:
    """With every weight times `scale`."""
    flows = strengths * scale
    return Ties(graph, scale, flows * time, flows, np.zeros(len(flows)))


def directed_ties(graph: Graph, map_equation: bool, time: float) -> Ties:
    """Direction shows only in what enters and leaves each node; a link inside a community counts alike both ways."""
    people, links = len(graph.indptr) - 1, len(graph.indices)
    weights = walk_flows(graph) if map_equation else graph.weights if len(graph.weights) else np.ones(links)
    weights = weights / weights.sum() * links
    sources = rows_of(graph.indptr)
    leaving, entering = np.bincount(sources, weights, people), np.bincount(graph.indices, weights, people)
    both_ways = graph_of_rows(sources, graph.indices, weights, people)
    return Ties(both_ways, 0.5, leaving * time, entering if map_equation else leaving, (entering - leaving) * time)


def people_level(ties: Ties, seed: int) -> tuple[Level, np.ndarray]:
    """The level, and each person's node in it."""
    graph = ties.graph
    degrees = np.diff(graph.indptr)
    order, node_of = _visiting_order(degrees, np.random.default_rng(seed)), np.empty(len(degrees), np.uint32)
    node_of[order] = np.arange(len(order), dtype=np.uint32)
    indptr = offsets(degrees.take(order))
    links = np.empty(len(graph.indices), np.uint32), np.empty(len(graph.weights), np.float32)
    level = Level(indptr.view(np.uint64), *links, np.empty(len(order), SUMS))
    share_out(lambda span: _fill_level(*span, ties, order, node_of, level), spans(indptr))
    return level, node_of


def _visiting_order(degrees: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Low degrees first. Ties are shuffled in blocks, which keeps neighbouring rows together in the cache."""
    people = len(degrees)
    block = min(max(people >> 10, 1), 64)
    shuffled = (random.permutation(-(-people // block))[:, None] * block + np.arange(block)).ravel()
    shuffled = shuffled[shuffled < people]
    return shuffled.take(group_by(np.minimum(degrees.take(shuffled), TIED_DEGREE), TIED_DEGREE + 1)[1])


@kernel
def _fill_level(first: int, last: int, ties: Ties, order: np.ndarray, node_of: np.ndarray, level: Level) -> None:
    indptr, indices, weights = ties.graph
    for node in range(first, last):
        prefetch(indices, indptr[order[min(node + 8, last - 1)]])
        person, sums = order[node], level.nodes[node]
        sums.exit, sums.flow, sums.skew, sums.people = ties.exits[person], ties.flows[person], ties.skews[person], 1
        source, target = np.uint64(indptr[person]), level.indptr[node]
        for link in range(level.indptr[node + 1] - target):
            level.indices[target + link] = node_of[np.uint32(indices[source + link])]
            if len(weights):
                level.weights[target + link] = max(weights[source + link] * ties.scale, 1e-30)  # 0 would be no link
