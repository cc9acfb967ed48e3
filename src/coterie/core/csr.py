"""Links as CSR arrays, and the operations on them that every layer needs."""

from typing import NamedTuple

import numpy as np

from coterie.runtime.jit import kernel, step
from coterie.runtime.threads import run_interruptibly

UNWEIGHTED = np.empty(0, np.float64)


class Graph(NamedTuple):
    """Row `v` lists the neighbours of `v`, rising, with no repeat and no loop. An undirected edge is in both rows."""

    indptr: np.ndarray  # int64
    indices: np.ndarray  # int32
    weights: np.ndarray  # float64 and above 0; empty where every link weighs 1


@step
def weight_at(weights: np.ndarray, link: int) -> float:
    return weights[link] if len(weights) else 1.0


@step
def contains(values: np.ndarray, start: int, stop: int, value: int) -> bool:
    """Whether the rising `values[start:stop]` hold `value`."""
    low, high = start, stop
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if values[middle] < value else (low, middle)
    return low < stop and values[low] == value


@step
def find_root(parent: np.ndarray, item: int) -> int:
    """Union-find: the root of `item`, halving the path on the way."""
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@step
def join(parent: np.ndarray, first: int, second: int) -> None:
    """Union-find: unite two sets under the smaller root."""
    first, second = find_root(parent, first), find_root(parent, second)
    parent[max(first, second)] = min(first, second)


def offsets(counts: np.ndarray) -> np.ndarray:
    """The `indptr` of rows with these lengths."""
    indptr = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=indptr[1:])
    return indptr


def rows_of(indptr: np.ndarray) -> np.ndarray:
    """The row of each entry of a CSR structure."""
    return np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))


def row_entries(indptr: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `indptr` of the chosen rows alone, and where their entries stand in the whole structure."""
    lengths = indptr[rows + 1] - indptr[rows]
    chosen = offsets(lengths)
    return chosen, np.arange(chosen[-1]) + np.repeat(indptr[rows] - chosen[:-1], lengths)


def row_sums(indptr: np.ndarray, values: np.ndarray) -> np.ndarray:
    sums = np.zeros(len(indptr) - 1)
    filled = np.flatnonzero(np.diff(indptr))
    if len(filled):
        sums[filled] = np.add.reduceat(values, indptr[filled], dtype=np.float64)
    return sums


def strengths(graph: Graph) -> np.ndarray:
    """The summed weight of each row."""
    return row_sums(graph.indptr, graph.weights) if len(graph.weights) else np.diff(graph.indptr).astype(np.float64)


def group_by(labels: np.ndarray, groups: int) -> tuple[np.ndarray, np.ndarray]:
    """CSR `(indptr, positions)`: where each label from 0 to `groups - 1` stands, rising. Skips negative labels."""
    indptr, positions = np.zeros(groups + 2, np.int64), np.empty(len(labels), np.int32)
    run_interruptibly(lambda: _counting_sort(labels.astype(np.int32, copy=False), indptr, positions), len(labels))
    return indptr[:-1], positions[: indptr[-1]]


@kernel
def _counting_sort(labels: np.ndarray, indptr: np.ndarray, positions: np.ndarray) -> None:
    for label in labels:
        if label >= 0:
            indptr[label + 2] += 1
    for label in range(2, len(indptr)):
        indptr[label] += indptr[label - 1]
    for position, label in enumerate(labels):
        if label >= 0:
            positions[indptr[label + 1]] = position
            indptr[label + 1] += 1


def transposed(graph: Graph) -> Graph:
    """The same links, each turned round."""
    indptr, links = group_by(graph.indices, len(graph.indptr) - 1)
    return Graph(indptr, rows_of(graph.indptr)[links], graph.weights[links] if len(graph.weights) else UNWEIGHTED)


def keep_links(graph: Graph, kept: np.ndarray) -> Graph:
    """The links whose flag in `kept` is set, among the same people."""
    indptr = offsets(row_sums(graph.indptr, kept).astype(np.int64))
    return Graph(indptr, graph.indices[kept], graph.weights[kept] if len(graph.weights) else UNWEIGHTED)


def induced(graph: Graph, people: np.ndarray) -> tuple[Graph, np.ndarray]:
    """The graph among `people` (rising), renumbered from 0, and where its links stand in `graph`."""
    number = np.full(len(graph.indptr) - 1, -1, np.int32)
    number[people] = np.arange(len(people))
    room = int((graph.indptr[people + 1] - graph.indptr[people]).sum())
    indptr, indices, links = np.zeros(len(people) + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.int64)
    people = people.astype(np.int64, copy=False)
    run_interruptibly(lambda: _inner_links(graph.indptr, graph.indices, people, number, indptr, indices, links), room)
    indices, links = indices[: indptr[-1]].copy(), links[: indptr[-1]]
    return Graph(indptr, indices, graph.weights[links] if len(graph.weights) else UNWEIGHTED), links


@kernel
def _inner_links(
    indptr: np.ndarray,
    indices: np.ndarray,
    people: np.ndarray,
    number: np.ndarray,
    inner_indptr: np.ndarray,
    inner_indices: np.ndarray,
    links: np.ndarray,
) -> None:
    kept = 0
    for row, person in enumerate(people):
        for link in range(indptr[person], indptr[person + 1]):
            inner_indices[kept], links[kept] = number[indices[link]], link
            kept += inner_indices[kept] >= 0
        inner_indptr[row + 1] = kept


def components(graph: Graph) -> np.ndarray:
    """Each person's connected component, ignoring direction, named by its first member."""
    parent = np.arange(len(graph.indptr) - 1, dtype=np.int32)
    run_interruptibly(lambda: _join_links(graph.indptr, graph.indices, parent), len(graph.indices))
    return parent


@kernel
def _join_links(indptr: np.ndarray, indices: np.ndarray, parent: np.ndarray) -> None:
    for person in range(len(parent)):
        for link in range(indptr[person], indptr[person + 1]):
            join(parent, person, np.int64(indices[link]))
    for person in range(len(parent)):
        parent[person] = parent[parent[person]]
