import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coterie.core.communities import Communities
from coterie.core.csr import strengths
from coterie.methods.bounded.appeal import Workspace, add_weight, favourite, link_weight
from coterie.methods.bounded.levels import given_partition
from coterie.methods.bounded.objective import Objective
from coterie.methods.bounded.people_level import directed_ties, people_level, undirected_ties
from coterie.metrics.structure import modularity
from coterie.runtime.jit import kernel
from tests.support import edge_rows, network_of


@kernel
def favourite_of(objective, level, partition, scratch, node):
    found = np.uint64(0)
    for link in range(level.indptr[node], level.indptr[node + 1]):
        found = add_weight(scratch, found, partition.labels[level.indices[link]], link_weight(level, link))
    return favourite(objective, partition.sums, scratch, found, level.nodes[node], partition.labels[node])[0]


@given(edge_rows(15, weighted=True), st.booleans(), st.integers(2, 8), st.integers(0, 99))
def test_the_favourite_is_the_neighbour_with_room_that_gives_the_most_modularity(rows, directed, cap, seed):
    network = network_of([*rows, (0, 1, 1)], links="directed" if directed else "any")
    graph, total = network.graph, len(network.graph.indices)
    scale = total / strengths(graph).sum()
    ties = directed_ties(graph, False, 1.0) if directed else undirected_ties(graph, scale, 1.0, strengths(graph))
    level, node_of = people_level(ties, seed)
    objective = Objective(False, directed, 2.0, 2.0, 1 / total, 1.0, float(cap), float(cap))
    partition = given_partition(objective, level, np.random.default_rng(seed).integers(-1, 4, network.node_count))
    labels, scratch = partition.labels.astype(int), Workspace(network.node_count).scratch

    def after_move(node, target):
        moved = np.where(np.arange(len(labels)) == node, target, labels)
        return modularity(network, Communities.from_labels(network.people, moved[node_of]))

    for node in range(min(network.node_count, 4)):
        around = set(labels[level.indices[level.indptr[node] : level.indptr[node + 1]]]) - {labels[node]}
        with_room = [community for community in around if np.count_nonzero(labels == community) < cap]
        chosen = favourite_of(objective, level, partition, scratch, node)
        assert chosen in (with_room or [labels[node]])
        assert all(after_move(node, chosen) >= after_move(node, other) - 1e-6 for other in with_room)
        assert not scratch.weights.any()


@given(edge_rows(30, weighted=True), st.integers(0, 99))
def test_the_first_level_is_the_graph_numbered_by_rising_degree(rows, seed):
    graph = network_of([*rows, (0, 1, 2)]).graph
    level, node_of = people_level(undirected_ties(graph, 0.5, 3.0, strengths(graph)), seed)
    assert np.diff(level.indptr).tolist() == sorted(np.diff(graph.indptr))
    for person, node in enumerate(node_of):
        given_links, links = slice(*graph.indptr[person : person + 2]), slice(*level.indptr[node : node + 2])
        assert level.indices[links].tolist() == node_of[graph.indices[given_links]].tolist()
        assert level.weights[links] == pytest.approx(graph.weights[given_links] / 2)
        strength = graph.weights[given_links].sum()
        assert level.nodes[node].tolist() == pytest.approx((1.5 * strength, strength / 2, 0, 1))
