"""`gamer` and `gamer-modularity`: the fourth scheme of Muslim (2016), after GAMer (Günnemann et al., 2010)."""

from collections.abc import Callable
from fractions import Fraction
from typing import Literal

import numpy as np
import polars as pl

from coterie.core.attributes import Attributes
from coterie.core.communities import Communities
from coterie.core.csr import Graph, row_entries, row_sums, strengths
from coterie.core.network import Network
from coterie.core.sizes import HUMAN_SIZE, Size
from coterie.core.sparse_rows import SparseRows, links_among_holders
from coterie.errors import OptionError, require
from coterie.methods.attributed.profiles import attributes_of
from coterie.methods.attributed.redundancy import not_redundant, row_lists
from coterie.methods.attributed.twofold_growth import TwofoldRules
from coterie.methods.attributed.twofold_search import (
    EXACT_PEOPLE,
    EXACT_STEPS,
    Clusters,
    all_clusters,
    grown_clusters,
    useful_links,
)
from coterie.metrics.social_attributes import (
    attribute_clustering,
    attribute_nodes,
    held_attributes,
    link_density,
    measurements,
)
from coterie.progress import log

Search = Literal["auto", "exact", "greedy"]


def _method(by_modularity: bool) -> Callable[..., Communities]:
    """The two methods take the same options."""

    def twofold_clusters(
        network: Network,
        *,
        size: Size = HUMAN_SIZE,
        min_attributes: int = 1,
        gamma: float = 0.5,
        width: float = 0.5,
        threshold: float | None = None,
        a: float = 1.0,
        b: float = 1.0,
        c: float = 1.0,
        redundant_people: float = 0.5,
        redundant_attributes: float = 0.5,
        search: Search = "auto",
    ) -> Communities:
        """Overlapping groups that are densely linked and agree on attributes of their own.

        Only attributes whose clustering coefficient is at least `threshold` count; by default that is twice the odds
        of a link between any two people. A cluster is connected, each member is linked to at least the share `gamma` of
        the others, and all agree on at least `min_attributes`, on a number to within `width` standard deviations.

        Its quality is `density**a * people**b * attributes**c`; `gamer-modularity` has its part of modularity in place
        of density. Best first, a cluster is kept unless one kept before holds the shares `redundant_people` of its
        members and `redundant_attributes` of its attributes.
        """
        for name, share in {"gamma": gamma, "redundant_people": redundant_people}.items():
            require(0 < share <= 1, name, "above 0 and at most 1", share)
        for name, share in {"threshold": threshold or 0, "redundant_attributes": redundant_attributes}.items():
            require(0 <= share <= 1, name, "from 0 to 1", share)
        for name, exponent in {"a": a, "b": b, "c": c}.items():
            require(0 <= exponent <= 10, name, "from 0 to 10", exponent)
        require(1 <= min_attributes < 2**31, "min_attributes", "1 or more", min_attributes)
        require(width >= 0, "width", "0 or more", width)

        attributes, threshold = _relevant(network, threshold)
        cap, least = size.cap(network.node_count), max(size.least, 2)
        held = _standardised(attributes)
        clusters = Clusters.listed(held, ([], []), ([], []))
        if least <= cap:
            rules = TwofoldRules(_needed(gamma, cap), least, min_attributes, width + 1e-9, by_modularity, a, b, c)
            clusters, search = _candidates(network.graph, held, rules, search)
        qualities = _qualities(network.graph, clusters, by_modularity, (a, b, c))
        kept = not_redundant(clusters, qualities, redundant_people, redundant_attributes)
        if not len(kept):
            log.info("There is no twofold cluster; try a lower threshold, gamma, min_attributes or least size.")
        indptr, entries = row_entries(clusters.people.indptr, kept)
        names, agreed = attributes.names.to_list(), attributes.names.gather(clusters.attributes.indices)
        return Communities.from_rows(
            network.people,
            indptr,
            clusters.people.indices[entries],
            choices={"search": search, "threshold": threshold, "attributes_kept": len(names), "attributes": names},
            per_community={
                "attributes": row_lists(clusters.attributes.indptr, agreed).gather(kept).to_list(),
                "quality": qualities[kept].tolist(),
            },
        )

    return twofold_clusters


gamer = _method(by_modularity=False)
gamer_modularity = _method(by_modularity=True)


def _relevant(network: Network, threshold: float | None) -> tuple[Attributes, float]:
    """The attributes whose holders are linked densely enough (for a number, those of one of its bins)."""
    attributes = attributes_of(network)
    if threshold is None:
        density = float(link_density(network.edge_count, network.node_count))
        threshold = 2 * density / (1 + density)
    nodes = attribute_nodes(attributes)
    passed = (attribute_clustering(network.graph, nodes) >= threshold) & ((nodes.degrees > 1) | (threshold == 0))
    return attributes.select(np.bincount(nodes.origins, passed, len(attributes)) > 0), threshold


def _standardised(attributes: Attributes) -> SparseRows:
    """Numbers in standard deviations, and 0 for any other attribute: to hold it is to agree on it."""
    held, known, value = held_attributes(attributes), measurements(attributes), pl.col("value")
    scores = known.select(((value - value.mean()) / value.std(ddof=0)).over("attribute")).to_series().to_numpy()
    values = np.zeros(len(held.indices))
    values[known["entry"].to_numpy()] = np.where(np.isfinite(scores), scores, 0)
    return held._replace(values=values)


def _needed(gamma: float, cap: int) -> np.ndarray:
    """`ceil(gamma * (size - 1))` for each size, in exact fractions, and at least 1."""
    share = Fraction(gamma).limit_denominator(10**6)
    return np.maximum(-(-share.numerator * np.arange(-1, cap) // share.denominator), 1)


def _candidates(whole: Graph, held: SparseRows, rules: TwofoldRules, search: Search) -> tuple[Clusters, Search]:
    graph = useful_links(whole, held, rules)
    if search != "greedy" and (clusters := all_clusters(graph, held, rules, EXACT_STEPS[search])) is not None:
        return clusters, "exact"
    if search == "exact":
        limits = f"{EXACT_PEOPLE} linked people and {EXACT_STEPS[search]:,} steps"
        raise OptionError(f"the exact search is limited to {limits}, and this takes more; use search=greedy")
    return grown_clusters(whole, graph, held, rules), "greedy"


def _qualities(graph: Graph, clusters: Clusters, by_modularity: bool, exponents: tuple[float, ...]) -> np.ndarray:
    """Each cluster's quality, or 0 where its part of modularity is not positive."""
    indptr, members, _, _ = clusters.people
    inner = links_among_holders(graph, clusters.people.by_column(), weighted=by_modularity)
    cohesion = link_density(inner, np.diff(indptr))
    if by_modularity:
        volumes = strengths(graph)
        cohesion = 2 * inner / volumes.sum() - (row_sums(indptr, volumes[members]) / volumes.sum()) ** 2
    factors = np.column_stack([cohesion.clip(0), np.diff(indptr), np.diff(clusters.attributes.indptr)])
    return np.prod(factors**exponents, axis=1) * (cohesion > 1e-12)
