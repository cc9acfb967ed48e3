from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie
from coterie.core.csr import induced, strengths
from coterie.core.sizes import HUMAN_SIZE, Size
from coterie.methods.bounded.partition import Totals, hierarchy, partition
from tests.support import clique, edge_rows, network_of

both = pytest.mark.parametrize("name", ["flow", "modularity"])
ANY = Size(1, None)


def groups_of(labels):
    return {frozenset(np.flatnonzero(labels == label).tolist()) for label in set(labels) - {-1}}


@both
@given(rows=edge_rows(30, 80), labels=st.integers(1, 6), least=st.integers(1, 4), room=st.integers(0, 5))
def test_the_bounds_hold_from_any_start(name, rows, labels, least, room):
    network = network_of(rows)
    start = np.random.default_rng(0).integers(-1, labels, network.node_count)
    found = partition(network.graph, name, size=Size(least, least + room), start=start)
    graph = nx.from_scipy_sparse_array(network.matrix())
    assert all(least <= len(group) <= least + room for group in groups_of(found))
    assert all(nx.is_connected(graph.subgraph(group)) for group in groups_of(found))


@both
@pytest.mark.parametrize("turn", range(3))
def test_a_start_decides_between_equally_good_results(name, turn):
    network = network_of([(person, (person + 1) % 30) for person in range(30)])
    start = (np.array(network.people.as_given()) + turn) % 30 // 5
    assert groups_of(partition(network.graph, name, size=Size(5, 5), start=start)) == groups_of(start)


@both
def test_heavy_nodes_stay_apart(name):
    graph = network_of(clique(range(4))).graph
    assert len(groups_of(partition(graph, name, size=ANY))) == 1
    assert len(groups_of(partition(graph, name, size=ANY, self_weights=np.full(4, 100.0)))) == 4


def test_with_the_totals_a_part_is_cut_as_it_is_within_the_whole():
    pair = [*clique(range(5)), *clique(range(5, 10)), (0, 5)]
    network = network_of([*pair, *clique(range(10, 50))])  # beside so much weight, modularity joins the pair
    people = np.flatnonzero(np.array(network.people.as_given()) < 10)
    part, whole = induced(network.graph, people)[0], strengths(network.graph)
    assert len(groups_of(partition(network.graph, "modularity", size=ANY)[people])) == 1
    assert len(groups_of(partition(part, "modularity", size=ANY, totals=Totals(whole[people], whole.sum())))) == 1
    assert len(groups_of(partition(part, "modularity", size=ANY))) == 2


def test_exits_elsewhere_make_flow_coarser():
    graph = network_of([*clique(range(5)), *clique(range(5, 10)), (0, 5)]).graph
    counts = [
        len(groups_of(partition(graph, "flow", size=ANY, totals=Totals(strengths(graph), 1e12, outside_exit))))
        for outside_exit in (0.0, 1e11)
    ]
    assert counts == [2, 1]


@both
def test_levels_nest_and_end_with_the_communities(name):
    network, _ = coterie.generate(2000, mixing=0.5, hashtags=False)
    found = hierarchy(network.graph, name, size=HUMAN_SIZE)
    levels = found.levels()
    assert len(levels) > 1
    assert levels[-1] is found.labels
    for finer, coarser in pairwise(levels):
        assert len(set(zip(finer, coarser, strict=True))) == len(set(finer))


@both
def test_people_with_no_link_leave_a_start_that_overflows(name):
    network = network_of([*clique(range(4)), *((person, person) for person in range(4, 40))])
    found = partition(network.graph, name, size=Size(4, 6), start=np.zeros(40, np.int32))
    assert [len(group) for group in groups_of(found)] == [4]
