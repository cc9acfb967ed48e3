"""How many triangles each person is in."""

import numpy as np

from coterie.core.csr import Graph
from coterie.core.sparse_rows import SparseRows, links_among_holders
from coterie.runtime.intrinsics import count_bits
from coterie.runtime.jit import kernel
from coterie.runtime.threads import over_rows


def triangles(graph: Graph) -> np.ndarray:
    """The links among each person's neighbours, in an undirected graph.

    Where a row of bits for each person takes no more room than the links do, neighbours are compared 64 at a time.
    """
    people = len(graph.indptr) - 1
    words = -(-people // 64)
    if 8 * people * words > graph.indices.nbytes:
        return links_among_holders(graph, SparseRows.of_links(graph))
    bits = np.zeros((people, words), np.uint64)
    over_rows(_set_bits, graph.indptr, graph, bits)
    return sum(over_rows(_common_neighbours, graph.indptr, graph, bits), np.zeros(people)) / 2


@kernel
def _set_bits(start: int, stop: int, graph: Graph, bits: np.ndarray) -> None:
    for person in range(start, stop):
        for other in graph.indices[graph.indptr[person] : graph.indptr[person + 1]]:
            bits[person, other >> 6] |= np.uint64(1) << np.uint64(other & 63)


@kernel
def _common_neighbours(start: int, stop: int, graph: Graph, bits: np.ndarray) -> np.ndarray:
    """For each person, the common neighbours along those of their links whose lower end is in this run of rows."""
    totals = np.zeros(len(bits))
    for person in range(start, stop):
        for other in graph.indices[graph.indptr[person] : graph.indptr[person + 1]]:
            if other > person:
                common = 0
                for word in range(bits.shape[1]):
                    common += count_bits(bits[person, word] & bits[other, word])
                totals[person] += common
                totals[other] += common
    return totals
