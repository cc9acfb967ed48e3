"""K-means: greedy k-means++ (Arthur and Vassilvitskii, 2007), then Lloyd's rounds.

Importing scikit-learn's takes longer than most runs, and its result on several threads depends on their number.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from coterie.runtime.jit import kernel
from coterie.runtime.threads import parallel_map

_SAMPLE = 8192  # restarts compete on this many points; only the winner sees all
_PER_GROUP = 20  # or on so many for each group
_BLOCK = 8192  # points whose products with the centres are held at once
_MOST_ROUNDS = 300
_SETTLED = 1e-4  # the centres' squared moves in a round, over the mean variance of a coordinate


class _Fit(NamedTuple):
    labels: np.ndarray
    centres: np.ndarray
    error: float  # the squared distances to the centres, less a sum that the points alone decide


def kmeans(points: np.ndarray, groups: int, seed: int, restarts: int = 10) -> np.ndarray:
    """An int32 label per row. Where fewer than `groups` rows differ, some labels stay unused.

    Keep BLAS to one thread meanwhile: the restarts, and then blocks of points, run on ours.
    """
    random, points = np.random.default_rng(seed), np.ascontiguousarray(points)
    enough = max(_SAMPLE, _PER_GROUP * groups)
    sample = random.choice(points, enough, replace=False) if len(points) > enough else points
    groups, settled = min(groups, len(points)), _SETTLED * float(sample.var(axis=0).mean())
    draws, tries = np.random.RandomState(random.integers(2**32)), 2 + int(np.log(groups))
    starts = [(draws.random(), draws.random((groups - 1, tries))) for _ in range(restarts)]
    fits = parallel_map(lambda start: _fitted(sample, _spread_centres(sample, *start), settled, map), starts)
    best = min(fits, key=lambda fit: fit.error)
    return best.labels if sample is points else _fitted(points, best.centres, settled, parallel_map).labels


def _spread_centres(points: np.ndarray, first: float, draws: np.ndarray) -> np.ndarray:
    """Each row of `draws` picks some points by their squared distance from all centres so far, and the best joins."""
    squares = np.einsum("ij,ij->i", points, points)

    def distances_from(picked: np.ndarray) -> np.ndarray:
        distances = (-2 * points[picked]) @ points.T
        distances += squares
        distances += squares[picked, None]
        return distances

    chosen = [int(first * len(points))]
    nearest = distances_from(np.array(chosen))[0].clip(0)
    for shares in draws:
        running = np.cumsum(nearest, dtype=np.float64)
        picked = np.searchsorted(running, shares * running[-1])
        remaining = np.minimum(distances_from(picked), nearest)
        best = remaining.sum(axis=1).argmin()
        chosen.append(picked[best])
        nearest = remaining[best].clip(0)
    return points[chosen]


def _fitted(points: np.ndarray, centres: np.ndarray, settled: float, each: Callable[..., Iterable[Any]]) -> _Fit:
    """Lloyd's rounds. `each` maps a function over the blocks; their sums are added in a fixed order."""
    labels = np.full(len(points), -1, np.int32)

    def reassign(start: int) -> tuple[np.ndarray, np.ndarray, float]:
        block, gained, joined = slice(start, start + _BLOCK), np.zeros(centres.shape), np.zeros(len(centres))
        products, halves = centres @ points[block].T, np.einsum("ij,ij->i", centres, centres) / 2
        return gained, joined, _move_to_nearest(points[block], products, halves, labels[block], gained, joined)

    sums, sizes, moved = np.zeros(centres.shape), np.zeros(len(centres)), np.inf
    for done in range(_MOST_ROUNDS + 1):
        gained, joined, error = map(sum, zip(*each(reassign, range(0, len(points), _BLOCK)), strict=True))
        if moved <= settled or done == _MOST_ROUNDS:
            break
        sums += gained
        sizes += joined
        means = np.where(sizes[:, None] > 0, sums / sizes.clip(1)[:, None], centres).astype(points.dtype)
        moved, centres = np.sum((means - centres) ** 2), means
    return _Fit(labels, centres, error)


@kernel
def _move_to_nearest(
    points: np.ndarray,
    products: np.ndarray,
    halves: np.ndarray,
    labels: np.ndarray,
    gained: np.ndarray,
    joined: np.ndarray,
) -> float:
    """Label each point, and note what that changes in each group's sum and size. Returns the points' error.

    `products` has a row per centre, and `halves` half of each centre's squared length.
    """
    least, nearest = np.empty(len(points), products.dtype), np.zeros(len(points), np.int32)
    for point in range(len(points)):
        least[point] = np.inf
    for centre in range(len(halves)):
        half, row = halves[centre], products[centre]
        for point in range(len(points)):  # with no branch, so that it is vectorised
            distance = half - row[point]
            nearest[point] = centre if distance < least[point] else nearest[point]
            least[point] = min(distance, least[point])
    error = 0.0
    for point in range(len(points)):
        error += 2 * least[point]
        if nearest[point] != labels[point]:
            for group, sign in ((labels[point], -1.0), (nearest[point], 1.0)):
                if group >= 0:
                    joined[group] += sign
                    for column in range(points.shape[1]):
                        gained[group, column] += sign * points[point, column]
            labels[point] = nearest[point]
    return error
