import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from coterie.methods.attributed.kmeans import kmeans


def error_of(points, labels):
    return sum(((points[labels == label] - points[labels == label].mean(axis=0)) ** 2).sum() for label in set(labels))


def test_restarts_on_a_sample_do_as_well_as_on_all():
    count, groups = 20_000, 5
    random = np.random.default_rng(count)
    points = 3 * random.normal(size=(groups, 6))[random.integers(groups, size=count)] + random.normal(size=(count, 6))
    theirs = KMeans(groups, n_init=10, random_state=0).fit(points).inertia_
    assert error_of(points, kmeans(points, groups, 0)) <= 1.01 * theirs


def test_equal_points_are_never_split():
    labels = kmeans(np.array([[0.0], [1.0]] * 5), 4, 0)
    assert len(set(labels[::2])) == len(set(labels[1::2])) == 1
    assert labels[0] != labels[1]


def test_fewer_points_than_groups():
    assert sorted(kmeans(np.array([[0.0], [1.0]]), 5, 2**40)) == [0, 1]


def test_threads_do_not_change_the_labels():
    points = np.random.default_rng(0).normal(size=(30_000, 8)).astype(np.float32)  # no clusters, so rounding tells
    with threadpool_limits(1):
        alone = kmeans(points, 20, 3, restarts=1)
    with threadpool_limits(3):
        assert (kmeans(points, 20, 3, restarts=1) == alone).all()
