"""scikit-learn's k-means, with a result that does not depend on the number of threads."""

import warnings

import numpy as np
from threadpoolctl import threadpool_limits

_SAMPLE = 8192  # restarts compete on this many points; only the winner sees all


def kmeans(points: np.ndarray, groups: int, seed: int, restarts: int = 10) -> np.ndarray:
    """An int32 label per row. Where fewer than `groups` rows differ, some labels stay unused."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    random, sample = np.random.default_rng(seed), points
    if len(points) > (enough := max(_SAMPLE, 20 * groups)):
        sample = random.choice(points, enough, replace=False)
    groups = min(groups, len(points))
    # On several threads the centres' sums are added up in no fixed order.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        best = KMeans(groups, n_init=restarts, random_state=random.integers(2**32)).fit(sample)
        if sample is not points:
            best = KMeans(groups, init=best.cluster_centers_).fit(points)
    return best.labels_
