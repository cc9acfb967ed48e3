"""`attribute-kmeans`: the second scheme of Muslim (2016)."""

from functools import partial

import numpy as np

from coterie.core.communities import Communities
from coterie.core.network import Network
from coterie.core.sparse_rows import SparseRows
from coterie.methods.attributed.group_count import Groups, check_groups
from coterie.methods.attributed.profiles import attributes_of
from coterie.methods.attributed.roles import split_by_roles
from coterie.metrics.social_attributes import attribute_clustering, attribute_nodes
from coterie.runtime.jit import kernel
from coterie.runtime.threads import over_rows


def attribute_kmeans(network: Network, *, groups: Groups = "auto", seed: int = 0) -> Communities:
    """K-means on each attribute's number of holders and clustering coefficient, both standardised.

    A person joins the cluster that holds most of their attributes, and stays unassigned if they have none. A cluster
    that nobody joins gives no community.
    """
    nodes = attribute_nodes(attributes_of(network))
    check_groups(groups, network.node_count)
    check_groups(groups, len(nodes.names), "attribute values")
    clustering = attribute_clustering(network.graph, nodes)
    vote = partial(_commonest_cluster, nodes.held, nodes.degrees)
    labels, choices = split_by_roles(network.graph, nodes.degrees, clustering, groups, seed, vote)
    return Communities.from_labels(network.people, labels, choices=choices)


def _commonest_cluster(held: SparseRows, holders: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """For each person, the cluster of most of their attributes; of equals, the one with fewer holdings in all."""
    totals, labels = np.bincount(clusters, holders), np.full(len(held.indptr) - 1, -1, np.int32)

    def work(start: int, stop: int) -> None:
        _vote(start, stop, held, clusters, totals, np.zeros(len(totals), np.int64), labels)

    over_rows(work, held.indptr)
    return labels


@kernel
def _vote(
    start: int,
    stop: int,
    held: SparseRows,
    clusters: np.ndarray,
    totals: np.ndarray,
    votes: np.ndarray,
    labels: np.ndarray,
) -> None:
    for person in range(start, stop):
        best = np.int64(0), 0.0, np.int64(0)
        for entry in range(held.indptr[person], held.indptr[person + 1]):
            cluster = clusters[held.indices[entry]]
            votes[cluster] += 1
            claim = votes[cluster], -totals[cluster], -np.int64(cluster)
            if claim > best:
                best, labels[person] = claim, cluster
        for entry in range(held.indptr[person], held.indptr[person + 1]):
            votes[clusters[held.indices[entry]]] = 0
