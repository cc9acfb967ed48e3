import numpy as np
import pytest

from coterie.core.csr import rows_of
from coterie.core.sparse_rows import link_products, links_among_holders, times
from coterie.metrics.social_attributes import held_attributes
from tests.attributed import random_attributed


@pytest.mark.parametrize("people", [5, 12, 30, 500])  # the last is cut into several runs of rows
def test_every_product_equals_its_dense_form(people):
    network = random_attributed(people, people, weighted=True)
    graph, held, dense = network.graph, held_attributes(network.attributes), network.attributes.matrix.toarray()
    flags, links = np.zeros(dense.shape), network.matrix().toarray()
    flags[rows_of(held.indptr), held.indices] = 1

    assert np.allclose(link_products(graph, held), (dense @ dense.T)[rows_of(graph.indptr), graph.indices])
    assert np.allclose(links_among_holders(graph, held), np.diag(flags.T @ (links > 0) @ flags) / 2)
    assert np.allclose(links_among_holders(graph, held, weighted=True), np.diag(flags.T @ links @ flags) / 2)
    assert np.allclose(times(held.by_column(), dense), dense.T @ dense)
    square, room = dense.T @ dense, np.full(dense.shape, np.nan, np.float32)
    assert times(held, square, plus=dense, out=room) is room
    assert np.allclose(room, dense @ square + dense, atol=1e-2)
