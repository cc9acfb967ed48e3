import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality import code_length
from coterie.core.communities import Communities
from coterie.core.csr import strengths
from coterie.methods.bounded.levels import everyone_alone, given_partition
from coterie.methods.bounded.objective import Objective, fast_log, term
from coterie.methods.bounded.people_level import directed_ties, people_level, undirected_ties
from coterie.methods.bounded.schedule import Engine
from coterie.metrics.structure import modularity
from coterie.runtime.jit import kernel
from tests.support import edge_rows, network_of

compiled_log = kernel(lambda value: fast_log(value))
compiled_term = kernel(lambda objective, exits, flow, skew: term(objective, exits, flow, skew))


@given(st.floats(1e-300, 1e300))
def test_the_fast_logarithm_is_close(value):
    assert compiled_log(value) == pytest.approx(math.log(value), abs=1e-10)


@given(edge_rows(25, weighted=True), st.booleans(), st.booleans(), st.booleans(), st.integers(0, 99))
def test_the_running_sums_equal_the_objective_worked_out_afresh(rows, map_equation, directed, refining, seed):
    network = network_of([*rows, (0, 1, 1)], links="directed" if directed else "any")
    graph, total = network.graph, len(network.graph.indices)
    if directed:
        ties = directed_ties(graph, map_equation, 1.0)
    else:
        ties = undirected_ties(graph, total / strengths(graph).sum(), 1.0, strengths(graph))
    level, node_of = people_level(ties, seed)
    objective = Objective(map_equation, directed, 2.0, 2.0, 1 / total, 1.0, 8.0, 8.0)

    def running(partition):
        exits = abs(partition.total_exit[0])
        terms = sum(compiled_term(objective, *sums[:3]) for sums in partition.communities().tolist())
        return (terms + (exits * math.log(exits or 1) if map_equation else exits)) / total

    def afresh(partition):
        labels = partition.labels[node_of].astype(int)
        if map_equation:
            return code_length(network, labels) * math.log(2)
        return -modularity(network, Communities.from_labels(network.people, labels))

    alone = everyone_alone(objective, level)
    before, constant = running(alone), running(alone) - afresh(alone)
    started = given_partition(objective, level, np.random.default_rng(seed).integers(-1, 5, network.node_count))
    engine = Engine(level)
    engine.move_people(objective, alone)
    end = engine.optimise_levels(objective, alone, refining=refining)
    assert running(end) <= before + 1e-6  # weights have 32 bits
    for partition in (started, end):
        assert running(partition) == pytest.approx(afresh(partition) + constant, abs=1e-4)
        assert partition.communities()["people"].tolist() == np.bincount(partition.labels).tolist()
