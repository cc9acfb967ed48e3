"""How strongly each member is linked inside a community."""

import numpy as np

from coterie.kernels.graph import Graph, weight_at
from coterie.kernels.jit import kernel, step


@kernel
def inner_strengths(
    start: int, stop: int, graph: Graph, indptr: np.ndarray, members: np.ndarray, inner: np.ndarray
) -> None:
    """For the communities from `start` to `stop`, put each member's weight of links to the others in `inner`."""
    for community in range(start, stop):
        first, last = indptr[community], indptr[community + 1]
        for entry in range(first, last):
            total, person = 0.0, members[entry]
            for link in range(graph.indptr[person], graph.indptr[person + 1]):
                if _holds(members, first, last, graph.indices[link]):
                    total += weight_at(graph.weights, link)
            inner[entry] = total


@step
def _holds(rising: np.ndarray, first: int, last: int, wanted: int) -> bool:
    while last - first > 1:
        middle = (first + last) >> 1
        first, last = (middle, last) if rising[middle] <= wanted else (first, middle)
    return rising[first] == wanted
