"""How much of a random walk passes each person and link: what the engine's objectives are made of."""

from typing import NamedTuple

import numpy as np

from coterie.kernels.graph import Graph, rows_of, strengths

TELEPORTATION = 0.15


class Flows(NamedTuple):
    links: np.ndarray  # per link; the whole sums to 1
    visits: np.ndarray  # per person: what arrives by links


def walk_flows(graph: Graph) -> Flows:
    """PageRank on a directed graph, as Infomap has it: jumps land by outgoing weight, and only steps along links count."""
    from scipy.sparse import csr_array

    outgoing, sources = strengths(graph), rows_of(graph.indptr)
    shares = (graph.weights if len(graph.weights) else 1.0) / outgoing[sources]
    steps = csr_array((shares, graph.indices, graph.indptr), shape=(len(outgoing),) * 2).T
    ranks = landing = outgoing / outgoing.sum()
    for _ in range(200):
        walked = (1 - TELEPORTATION) * (steps @ ranks)
        previous, ranks = ranks, walked + (1 - walked.sum()) * landing
        if np.abs(ranks - previous).sum() < 1e-7:
            break
    links = ranks[sources] * shares
    links /= links.sum()
    return Flows(links, np.bincount(graph.indices, links, len(outgoing)))
