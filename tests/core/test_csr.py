import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from coterie.core.csr import induced
from tests.support import edge_rows, network_of


def dense(graph):
    people = len(graph.indptr) - 1
    return csr_array((graph.weights, graph.indices, graph.indptr), shape=(people, people)).toarray()


@given(edge_rows(20, weighted=True), st.integers(0, 99))
def test_the_induced_graph_is_a_block_of_the_matrix(rows, seed):
    graph = network_of([*rows, (0, 1, 2.5)]).graph
    people = np.flatnonzero(np.random.default_rng(seed).random(len(graph.indptr) - 1) < 0.6)
    inner, links = induced(graph, people)
    assert dense(inner).tolist() == dense(graph)[np.ix_(people, people)].tolist()
    assert graph.indices[links].tolist() == people[inner.indices].tolist()
