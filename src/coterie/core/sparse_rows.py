"""Sparse rows of what people hold, and what the two ends of each link hold in common.

Each link is visited from the end that holds more, whose row lies spread out in a scratch array. A link thus costs
the length of its shorter row, and neither hubs nor attributes that everyone holds blow up.
"""

from typing import NamedTuple

import numpy as np

from coterie.core.csr import UNWEIGHTED, Graph, group_by, keep_links, rows_of, weight_at
from coterie.runtime.jit import kernel, step
from coterie.runtime.threads import over_rows, run_interruptibly


class SparseRows(NamedTuple):
    """A sparse matrix with a row per person."""

    indptr: np.ndarray  # int64
    indices: np.ndarray  # int32, rising within a row
    values: np.ndarray  # float64; empty where every entry is 1
    columns: int

    @classmethod
    def of_links(cls, graph: Graph) -> "SparseRows":
        """Everyone holds their neighbours."""
        return cls(*graph, len(graph.indptr) - 1)

    def flags(self) -> "SparseRows":
        return self._replace(values=UNWEIGHTED)

    def keep(self, kept: np.ndarray) -> "SparseRows":
        """The entries whose flag in `kept` is set, in the same rows and columns."""
        return SparseRows(*keep_links(Graph(*self[:3]), kept), self.columns)

    def by_column(self) -> "SparseRows":
        """The transpose."""
        indptr, entries = group_by(self.indices, self.columns)
        values = self.values[entries] if len(self.values) else UNWEIGHTED
        return SparseRows(indptr, rows_of(self.indptr)[entries], values, len(self.indptr) - 1)


def times(
    held: SparseRows, dense: np.ndarray, plus: np.ndarray | None = None, out: np.ndarray | None = None
) -> np.ndarray:
    """The matrix product in float32, `plus` a matrix of its shape. `out` spares a loop the cost of fresh memory."""
    product = np.empty((len(held.indptr) - 1, dense.shape[1]), np.float32) if out is None else out
    dense = np.ascontiguousarray(dense, np.float32)

    def work(start: int, stop: int) -> None:
        product[start:stop] = 0 if plus is None else plus[start:stop]
        _add_products(start, stop, held, dense, product)

    over_rows(work, held.indptr)
    return product


@kernel
def _add_products(start: int, stop: int, held: SparseRows, dense: np.ndarray, product: np.ndarray) -> None:
    for row in range(start, stop):
        for entry in range(held.indptr[row], held.indptr[row + 1]):
            _add_scaled(product[row], dense[held.indices[entry]], np.float32(weight_at(held.values, entry)))


@step
def _add_scaled(total: np.ndarray, values: np.ndarray, factor: float) -> None:
    for column in range(len(total)):
        total[column] += factor * values[column]


def link_products(graph: Graph, held: SparseRows) -> np.ndarray:
    """For each link of an undirected graph, the dot product of its ends' rows."""
    products = np.zeros(len(graph.indices))

    def work(start: int, stop: int) -> None:
        _multiply_ends(start, stop, graph, held, np.zeros(held.columns, np.float32), products)

    over_rows(work, graph.indptr)
    add_mirrors(graph, products)
    return products


def add_mirrors(graph: Graph, values: np.ndarray) -> None:
    """Give both directions of each undirected link the sum of their two values."""
    run_interruptibly(lambda: _add_mirrors(graph, graph.indptr[:-1].copy(), values), len(values))


def links_among_holders(graph: Graph, held: SparseRows, *, weighted: bool = False) -> np.ndarray:
    """For each column, the number (or weight) of undirected links whose two ends both hold it."""
    graph = graph if weighted else graph._replace(weights=UNWEIGHTED)

    def work(start: int, stop: int) -> np.ndarray:
        counts = np.zeros(held.columns)
        _count_common(start, stop, graph, held, np.full(held.columns, -1, np.int32), counts)
        return counts

    return sum(over_rows(work, graph.indptr), np.zeros(held.columns))


@step
def _holds_more(indptr: np.ndarray, person: int, other: int) -> bool:
    lead = (indptr[person + 1] - indptr[person]) - (indptr[other + 1] - indptr[other])
    return lead > 0 or (lead == 0 and person < other)


@kernel
def _multiply_ends(
    start: int, stop: int, graph: Graph, held: SparseRows, spread: np.ndarray, products: np.ndarray
) -> None:
    indptr, indices, values, _ = held
    for person in range(start, stop):
        for entry in range(indptr[person], indptr[person + 1]):
            spread[indices[entry]] = weight_at(values, entry)
        for link in range(graph.indptr[person], graph.indptr[person + 1]):
            other = np.int64(graph.indices[link])
            if _holds_more(indptr, person, other):
                total = 0.0
                for entry in range(indptr[other], indptr[other + 1]):
                    total += spread[np.uint32(indices[entry])] * weight_at(values, entry)
                products[link] = total
        for entry in range(indptr[person], indptr[person + 1]):
            spread[indices[entry]] = 0


@kernel
def _add_mirrors(graph: Graph, unmatched: np.ndarray, values: np.ndarray) -> None:
    # Rows rise, so the way back is always the first link of the higher end that has not been met yet.
    for person in range(len(unmatched)):
        for link in range(unmatched[person], graph.indptr[person + 1]):
            back = unmatched[graph.indices[link]]
            unmatched[graph.indices[link]] += 1
            values[link] = values[back] = values[link] + values[back]


@kernel
def _count_common(
    start: int, stop: int, graph: Graph, held: SparseRows, holder: np.ndarray, counts: np.ndarray
) -> None:
    indptr, indices, _, _ = held
    for person in range(start, stop):
        for entry in range(indptr[person], indptr[person + 1]):
            holder[indices[entry]] = person
        for link in range(graph.indptr[person], graph.indptr[person + 1]):
            other = np.int64(graph.indices[link])
            if _holds_more(indptr, person, other):
                weight = weight_at(graph.weights, link)
                for entry in range(indptr[other], indptr[other + 1]):
                    column = np.uint32(indices[entry])
                    counts[column] += weight * (holder[column] == person)
