import networkx as nx
import pytest

from coterie.metrics.triangles import triangles
from tests.support import network_of


@pytest.mark.parametrize(("people", "density"), [(0, 1), (3, 1), (64, 0.3), (65, 0.3), (200, 0.03), (600, 0.3)])
def test_sparse_and_dense_graphs_agree_with_networkx(people, density):
    graph = nx.gnp_random_graph(people, density, seed=people)
    network = network_of(list(graph.edges), graph.nodes)
    assert dict(zip(network.people.keys, triangles(network.graph), strict=True)) == nx.triangles(graph)
