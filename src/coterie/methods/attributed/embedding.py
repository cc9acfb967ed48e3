"""People as points in a few dimensions, from their attributes or their links."""

from collections.abc import Callable

import numpy as np

from coterie.core.csr import Graph, rows_of, strengths
from coterie.core.sparse_rows import SparseRows, times
from coterie.runtime.threads import Result, parallel_map

DIMENSIONS = 96
_BLOCK = 1 << 15  # rows
_SVD_ROUNDS = 4
_STEPS, _RESTART = 12, 0.1
_SPECTRAL_ROUNDS = 30


def _over_blocks(work: Callable[[slice], Result], rows: int) -> list[Result]:
    """BLAS is kept to one thread, so blocks of a fixed size run on ours."""
    return parallel_map(work, (slice(start, start + _BLOCK) for start in range(0, max(rows, 1), _BLOCK)))


def product(points: np.ndarray, axes: np.ndarray) -> np.ndarray:
    result = np.empty((len(points), axes.shape[1]), np.float32)
    _over_blocks(lambda block: np.matmul(points[block], axes, out=result[block]), len(points))
    return result


def unit_rows(points: np.ndarray) -> np.ndarray:
    """Each row scaled to length 1. A row of zeros stays."""
    scaled = np.empty(points.shape, points.dtype)

    def scale(block: slice) -> None:
        lengths = np.sqrt(np.einsum("ij,ij->i", points[block], points[block]))[:, None]
        np.divide(points[block], np.maximum(lengths, np.finfo(np.float32).tiny), out=scaled[block])

    _over_blocks(scale, len(points))
    return scaled


def centre(points: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Take their mean from the rows flagged as `known`, and clear the others, in place. Returns the points."""
    points -= known.astype(np.float32) @ points / max(int(known.sum()), 1)
    points[~known] = 0
    return points


def principal_axes(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The right singular vectors as columns and their singular values, largest first, without those of no extent."""
    moments = _over_blocks(lambda block: points[block].T @ points[block], len(points))
    squares, axes = np.linalg.eigh(np.sum(moments, axis=0, dtype=np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=1e-6))[::-1]
    return axes[:, kept].astype(np.float32), np.sqrt(squares[kept]).astype(np.float32)


def orthonormal(columns: np.ndarray) -> np.ndarray:
    axes, extents = principal_axes(columns)
    return product(columns, axes / extents)


def mean_profile(profiles: SparseRows) -> np.ndarray:
    """Of those who have any attribute."""
    holders = int(np.count_nonzero(np.diff(profiles.indptr)))
    return np.bincount(profiles.indices, profiles.values, profiles.columns) / max(holders, 1)


def reduced(profiles: SparseRows, by_attribute: SparseRows, seed: int) -> np.ndarray:
    """The profiles along their main axes, by randomised SVD. Someone with no attribute is at the origin."""
    unknown, mean = np.diff(profiles.indptr) == 0, mean_profile(profiles).astype(np.float32)
    width = min(DIMENSIONS, profiles.columns)
    room = np.empty(len(unknown) * width, np.float32)

    def along(axes: np.ndarray) -> np.ndarray:
        points = room[: len(unknown) * axes.shape[1]].reshape(len(unknown), axes.shape[1])
        times(profiles, axes, plus=np.broadcast_to(-mean @ axes, points.shape), out=points)
        points[unknown] = 0
        return points

    points = along(np.random.default_rng(seed).standard_normal((profiles.columns, width), np.float32))
    for _ in range(_SVD_ROUNDS):
        points = along(orthonormal(times(by_attribute, points)))
    return product(points, principal_axes(points)[0])


class Smoother:
    """Averages values over the links, as personalised PageRank does."""

    def __init__(self, graph: Graph) -> None:
        links, totals = _normalised(graph, 1.0)
        links = _with_diagonal(links, 1 / totals)  # everyone also counts as their own neighbour
        self.links = links._replace(values=links.values * (1 - _RESTART))

    def __call__(self, start: np.ndarray) -> np.ndarray:
        kept = start * np.float32(_RESTART)
        values, spare = times(self.links, start, plus=kept), None
        for _ in range(_STEPS - 1):
            values, spare = times(self.links, values, plus=kept, out=spare), values
        return values


def spectral(graph: Graph, dimensions: int, seed: int) -> np.ndarray:
    """The leading eigenvectors of the links, first the largest.

    Adding the mean degree to every degree keeps small components and loose chains from claiming them.
    """
    people = len(graph.indptr) - 1
    links, _ = _normalised(graph, len(graph.indices) / people)
    shifted = _with_diagonal(links, 0.3)  # which lets positive eigenvalues outgrow negative ones
    vectors = np.random.default_rng(seed).standard_normal((people, dimensions + 8), np.float32)
    for done in range(1, _SPECTRAL_ROUNDS + 1):
        vectors = times(shifted, vectors)
        if done % 3 == 0:
            vectors = orthonormal(vectors)
    images = times(links, vectors)
    return images @ np.linalg.eigh(vectors.T @ images)[1][:, ::-1][:, :dimensions]


def _with_diagonal(links: SparseRows, diagonal: np.ndarray | float) -> SparseRows:
    """Each row gains its own column, as its first entry; that order is good for `times` alone."""
    starts, rows = links.indptr[:-1], np.arange(len(links.indptr))
    indices, values = np.insert(links.indices, starts, rows[:-1]), np.insert(links.values, starts, diagonal)
    return SparseRows(links.indptr + rows, indices, values, links.columns)


def _normalised(graph: Graph, extra: float) -> tuple[SparseRows, np.ndarray]:
    """Each weight over the root of its ends' totals, and those totals, which are raised by `extra` mean links."""
    weights = graph.weights / graph.weights.mean() if len(graph.weights) else np.ones(len(graph.indices))
    totals = strengths(graph._replace(weights=weights)) + extra
    scaled = weights / np.sqrt(totals[rows_of(graph.indptr)] * totals[graph.indices])
    return SparseRows.of_links(graph._replace(weights=scaled)), totals
