"""The way into the engine: from a graph and an objective's name to bounded communities."""

from typing import Any, Literal, NamedTuple

import numpy as np

from coterie.core.csr import Graph, strengths
from coterie.core.sizes import Size
from coterie.errors import require
from coterie.methods.bounded.objective import Objective
from coterie.methods.bounded.people_level import directed_ties, people_level, undirected_ties
from coterie.methods.bounded.schedule import Hierarchy, optimise
from coterie.methods.bounded.tuning import LINK_NATS, ROUNDS, UNCAPPED_ROUNDS

ObjectiveName = Literal["flow", "modularity"]


class Totals(NamedTuple):
    """Of the whole network, where the graph is a part of it. In the unit of the graph's weights."""

    strengths: np.ndarray  # of each person in the part, their links to the rest included
    strength: float  # of everyone together: twice the weight of all links
    outside_exit: float = 0.0  # the weight that leaves the communities of the rest; only `flow` minds it


def partition(graph: Graph, name: ObjectiveName, *, size: Size, **options: Any) -> np.ndarray:
    """A label for each person, or -1 for those who fit in no community. The options are those of `hierarchy`."""
    return hierarchy(graph, name, size=size, **options).labels


def hierarchy(
    graph: Graph,
    name: ObjectiveName,
    *,
    size: Size,
    resolution: float = 1.0,
    seed: int = 0,
    directed: bool = False,
    start: np.ndarray | None = None,
    self_weights: np.ndarray | None = None,
    totals: Totals | None = None,
    rounds: int | None = None,
) -> Hierarchy:
    """Bounded communities, with the levels below them.

    `start` has a label for each person to begin from, negative for alone; it need not keep the bounds. `self_weights`
    is the weight inside each node, where nodes stand for groups. It and `totals` are for undirected graphs.
    `rounds` replaces the usual number of Leiden rounds that polish the result.
    """
    require(1e-6 <= resolution <= 1e6, "resolution", "above 0: from 0.000001 to 1000000", resolution)
    assert not directed or (self_weights is None and totals is None)
    people = len(graph.indptr) - 1
    if not len(graph.indices) or size.least > people:
        return Hierarchy(np.arange(people, dtype=np.int32) if size.least == 1 else np.full(people, -1, np.int32))
    map_equation = name == "flow"
    time = 1 / resolution if map_equation else 1.0
    # Weights are scaled to a mean of 1, which changes no objective and fits them into 32 bits.
    strength, outside_exit = float(len(graph.indices)), 0.0
    if directed:
        ties = directed_ties(graph, map_equation, time)
    else:
        scale = strength / graph.weights.sum() if len(graph.weights) else 1.0
        ties = undirected_ties(graph, scale, time, strengths(graph) if totals is None else totals.strengths)
        if self_weights is not None:
            ties.flows[:] += 2 * scale * self_weights
            strength += 2 * scale * self_weights.sum()
        if totals is not None:
            strength, outside_exit = totals.strength * scale, totals.outside_exit * scale * time
    cap = float(size.cap(people))
    objective = Objective(
        map_equation=map_equation,
        directed=directed,
        exit_per_link=2 * time,
        link_price=2 * time * (LINK_NATS if map_equation else 1),
        null_scale=resolution / strength,
        least=float(size.least),
        cap=cap,
        limit=cap,
        outside_exit=outside_exit,
    )
    if rounds is None:
        rounds = UNCAPPED_ROUNDS if size.most is None else ROUNDS[name]
    level, node_of = people_level(ties, seed)
    del ties  # with direction, it holds a second graph
    if start is not None:
        by_person, start = start, np.empty_like(start)
        start[node_of] = by_person
    labels, dendrogram = optimise(objective, level, rounds, start)
    return Hierarchy(labels.take(node_of), [groups.take(node_of) for groups in dendrogram[:1]] + [*dendrogram[1:]])
