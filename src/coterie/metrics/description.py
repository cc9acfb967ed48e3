"""A network in figures: its links, and the social-attribute network around them."""

import numpy as np
import polars as pl

from coterie.core.csr import Graph, components, rows_of
from coterie.core.network import Network
from coterie.core.notebook import Figures
from coterie.metrics.description_attributes import describe_attributes, rank_attributes
from coterie.metrics.social_attributes import attribute_nodes, degree_figures, link_density, reciprocity
from coterie.metrics.triangles import triangles


class Description(Figures):
    """A dict of JSON values. `per_attribute` is the whole ranking of attributes as a Polars frame, or None."""

    per_attribute: pl.DataFrame | None = None
    _frames = ("per_attribute",)


def describe_network(network: Network, *, top: int = 20, seed: int = 0) -> Description:
    """Weights are ignored throughout, and direction everywhere but in `edges`, `density` and `reciprocity`."""
    graph, people = network.undirected_graph, network.node_count
    degrees, sizes = np.diff(graph.indptr), np.bincount(components(graph))
    both_ways = _both_ways(network)
    found = Description(
        nodes=people,
        edges=network.edge_count,
        directed=network.directed,
        weighted=network.weighted,
        components=int(np.count_nonzero(sizes)),
        largest_component=int(sizes.max(initial=0)),
        isolated=int(np.count_nonzero(degrees == 0)),
        reciprocity=None if both_ways is None else reciprocity(int(both_ways.sum()), len(both_ways)),
        density=len(network.graph.indices) / (people * (people - 1)) if people > 1 else None,
        **_clustering(graph),
        degree=degree_figures(degrees),
        attributes=None,
    )
    if network.attributes:
        nodes = attribute_nodes(network.attributes)
        found.per_attribute = ranking = rank_attributes(graph, nodes)
        figures = describe_attributes(graph, nodes, ranking, both_ways, seed)
        found["attributes"] = figures | {"ranking": ranking.head(top).to_dicts()}
    return found


def _both_ways(network: Network) -> np.ndarray | None:
    """For each link of the undirected graph, whether the input had it both ways."""
    if network.two_way is None or not network.directed:
        return network.two_way
    directed, undirected = (
        rows_of(graph.indptr).astype(np.int64) << 32 | graph.indices
        for graph in (network.graph, network.undirected_graph)
    )
    flags = np.zeros(len(undirected), bool)
    flags[np.searchsorted(undirected, directed[network.two_way])] = True
    return flags


def _clustering(graph: Graph) -> dict[str, float | None]:
    degrees, closed = np.diff(graph.indptr), triangles(graph)
    wedges = float(np.sum(degrees * (degrees - 1.0)) / 2)
    return {
        "clustering": float(link_density(closed, degrees).mean()) if len(degrees) else None,
        "transitivity": float(closed.sum() / wedges) if wedges else None,
    }
