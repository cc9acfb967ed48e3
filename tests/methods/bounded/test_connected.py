import networkx as nx
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coterie.core.csr import strengths
from coterie.methods.bounded.connected import split_unconnected
from coterie.methods.bounded.levels import given_partition
from coterie.methods.bounded.objective import Objective
from coterie.methods.bounded.people_level import people_level, undirected_ties
from tests.support import edge_rows, network_of


def groups_of(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels)}


@given(edge_rows(40, 90), st.integers(1, 4), st.integers(0, 99))
def test_communities_fall_into_exactly_their_connected_parts(rows, count, seed):
    network = network_of([*rows, (0, 1)])
    level, node_of = people_level(undirected_ties(network.graph, 1.0, 1.0, strengths(network.graph)), seed)
    objective = Objective(True, False, 2.0, 6.0, 1.0, 1.0, 99.0, 99.0)
    partition = given_partition(objective, level, np.random.default_rng(seed).integers(count, size=len(node_of)))
    graph, before = nx.from_scipy_sparse_array(network.matrix()), groups_of(partition.labels[node_of])
    split_unconnected(objective, level, partition)
    parts = {frozenset(part) for group in before for part in nx.connected_components(graph.subgraph(group))}
    assert groups_of(partition.labels[node_of]) == parts
    assert partition.communities()["people"].tolist() == np.bincount(partition.labels).tolist()
