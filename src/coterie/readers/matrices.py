"""An adjacency matrix, sparse or dense, as links."""

from typing import Any

import numpy as np

from coterie.core.people import People
from coterie.errors import InputError
from coterie.readers.graph_input import GraphInput, assembled, checked_weights, weight_among
from coterie.readers.options import ReadOptions


def check_square(shape: tuple[int, ...], origin: str) -> None:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise InputError(
            f"{origin} is {' by '.join(f'{side:,}' for side in shape)}, and an adjacency matrix is square; "
            "for people by things, multiply it by its transpose"
        )


def from_matrix(matrix: Any, people: People, options: ReadOptions, origin: str, *, halved: bool = False) -> GraphInput:
    """Entry `[i, j]` is a link from `i` to `j`. A symmetric matrix is undirected, and each pair in it counts once.

    A matrix that is `halved` is known to be symmetric, and holds each pair on one side only.
    """
    weight = weight_among(["weight"], options, origin)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{origin} holds values of type {matrix.dtype}; weights must be real numbers")
    if isinstance(matrix, np.ndarray):
        rows, columns = np.nonzero(matrix)
        values = matrix[rows, columns]
    else:
        entries = matrix.tocoo()
        rows, columns, values = entries.row, entries.col, entries.data
    weights = None
    if matrix.dtype.kind != "b" and weight is not None:
        weights = checked_weights(values, people, rows, columns, origin)
    elif not values.all():
        rows, columns = rows[values != 0], columns[values != 0]
    directed = not halved and not _is_symmetric(rows, columns, weights, matrix.shape)
    once = slice(None) if directed or halved else rows <= columns
    weights = None if weights is None else weights[once]
    return assembled(people, rows[once], columns[once], weights=weights, arrows=directed, origin=origin)


def _is_symmetric(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray | None, shape: tuple[int, int]) -> bool:
    from scipy.sparse import csr_array

    summed = csr_array((np.ones(len(rows), bool) if weights is None else weights, (rows, columns)), shape=shape)
    return not (summed != summed.T).nnz
