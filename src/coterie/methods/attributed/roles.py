"""What the two k-means schemes share: clustering in the plane of degree and clustering coefficient."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coterie.core.csr import Graph
from coterie.methods.attributed.group_count import MOST_GROUPS, Groups, best_count
from coterie.methods.attributed.kmeans import kmeans
from coterie.metrics.structure import partition_modularity


def split_by_roles(
    graph: Graph,
    degrees: np.ndarray,
    clustering: np.ndarray,
    groups: Groups,
    seed: int,
    to_people: Callable[[np.ndarray], np.ndarray] = np.asarray,
) -> tuple[np.ndarray, dict[str, Any]]:
    """A label per person and the choices. Unless K is given, it rises until modularity has twice failed to improve."""
    points = np.column_stack([degrees, clustering])
    spread = np.where(np.ptp(points, axis=0) > 0, points.std(axis=0), 1)
    points = (points - points.mean(axis=0)) / spread
    counts = [groups] if isinstance(groups, int) else range(min(2, len(points)), min(len(points), MOST_GROUPS) + 1)
    best, labels, scores = best_count(
        counts, lambda count: to_people(kmeans(points, count, seed)), partial(partition_modularity, graph)
    )
    return labels, {"groups": best, "modularity_by_groups": {str(count): score for count, score in scores.items()}}
