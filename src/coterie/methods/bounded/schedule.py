"""The engine's schedule: which steps run under which objective, in which order. Start reading here.

A hard cap freezes a community the moment it fills, with whoever came first. So the cap starts soft: a community may
overflow, at a price. The price then rises until none does, which sends the loosest members away first.

`objective` says what is minimised, `proposals` how a node finds its move, `local_moves` how threads share a sweep, and
`tuning` holds the constants.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coterie.methods.bounded import tuning
from coterie.methods.bounded.appeal import Workspace
from coterie.methods.bounded.levels import (
    carried_up,
    compacted,
    everyone_alone,
    given_partition,
    merged_level,
    refined_groups,
    with_spares,
)
from coterie.methods.bounded.local_moves import first_sweep, move_nodes, overflows
from coterie.methods.bounded.objective import Level, Objective, Partition
from coterie.methods.bounded.repair import repair


class Hierarchy(NamedTuple):
    """What the engine found."""

    labels: np.ndarray  # int32: each person's community, or -1 for those who fit in none
    dendrogram: Sequence[np.ndarray] = ()  # per level of the last pass, from the people up: each node's group

    def levels(self) -> list[np.ndarray]:
        """Each person's group on each level, the finest first and the communities last. Each nests in the next."""
        levels, groups, placed = [], np.arange(len(self.labels)), self.labels >= 0
        for merged in self.dendrogram:
            groups = merged.take(groups)
            # Repair may have moved a few members of a group to another community.
            parts = np.unique(self.labels.astype(np.int64) << 32 | groups, return_inverse=True)[1]
            levels.append(np.where(placed, parts, -1).astype(np.int32))
        return [*levels, self.labels]


def optimise(objective: Objective, people: Level, rounds: int, start: np.ndarray | None = None) -> Hierarchy:
    """Communities that are connected and within the bounds, from the labels `start` or from everyone alone.

    Weights must have a mean near 1. `rounds` is the number of Leiden rounds that polish the first result.
    """
    engine = Engine(people)
    partition = everyone_alone(objective, people) if start is None else given_partition(objective, people, start)

    link = objective.link_price * (tuning.FLOW_STRICTNESS if objective.map_equation else 1)
    overflow = tuning.OVERFLOW_PENALTY * link * float(people.nodes["flow"].mean()) / objective.cap
    undersize = tuning.UNDERSIZE_PENALTY * link
    soft = objective._replace(limit=tuning.SOFT_LIMIT * objective.cap, overflow_penalty=overflow)
    hard = objective._replace(overflow_penalty=overflow, undersize_penalty=undersize)
    # Crumbs have no price at first: it would blur who belongs with whom, and cycle a celebrity's followers through
    # the room above the cap.
    engine.move_people(soft, partition)
    partition = engine.optimise_levels(soft, partition, refining=False)
    partition = engine.enforce_cap(soft._replace(undersize_penalty=undersize), partition)
    if not rounds:
        partition = engine.optimise_levels(hard, partition, refining=False)
    for _ in range(rounds):
        partition = engine.optimise_levels(hard, partition, refining=True)
        engine.move_people(hard, partition)
        partition = with_spares(partition, len(people.nodes))
    return Hierarchy(repair(hard, people, partition, engine.space.scratch), engine.dendrogram)


class Engine:
    """Each step improves a partition of the people."""

    def __init__(self, people: Level) -> None:
        self.people = people
        self.space = Workspace(len(people.nodes))
        self.sweep = first_sweep(people)
        self.dendrogram: list[np.ndarray] = []

    def move_people(self, objective: Objective, partition: Partition) -> None:
        move_nodes([objective] * tuning.MOST_SWEEPS, self.people, partition, self.sweep, self.space)

    def optimise_levels(self, objective: Objective, partition: Partition, *, refining: bool) -> Partition:
        """Merge communities (or their refined groups) into nodes, move those, and repeat until few merge."""
        level, self.dendrogram = self.people, []
        while True:
            if refining:
                groups, sums = refined_groups(objective, level, partition, self.space)
            else:
                groups, sums = compacted(partition.labels, partition.communities())
            linked = np.count_nonzero(level.indptr[1:] > level.indptr[:-1]) if self.dendrogram else 0
            if len(groups) - len(sums) <= tuning.FEW_MERGES * linked:
                break
            level = merged_level(level, groups, sums, self.space)
            partition = carried_up(partition, groups, len(sums)) if refining else everyone_alone(objective, level)
            move_nodes([objective] * tuning.MOST_SWEEPS, level, partition, first_sweep(level), self.space)
            self.dendrogram.append(groups)
        partition = with_spares(partition, len(self.people.nodes))
        for groups in reversed(self.dendrogram):
            partition = partition._replace(labels=partition.labels.take(groups))
        self.sweep.unrest.slack[:] -= tuning.MERGE_STIR * self.people.nodes["flow"]
        return partition

    def enforce_cap(self, objective: Objective, partition: Partition) -> Partition:
        """Move people while the price of overflowing doubles, until the cap holds."""
        while True:
            prices = [objective.overflow_penalty * 2**sweep for sweep in range(1, tuning.MOST_PRICES)]
            plan = [objective._replace(overflow_penalty=price) for price in prices]
            plan[tuning.SOFT_SWEEPS :] = [step._replace(limit=objective.cap) for step in plan[tuning.SOFT_SWEEPS :]]
            move_nodes(plan, self.people, partition, self.sweep, self.space)
            if not overflows(objective, partition):
                return partition
            partition, objective = with_spares(partition, len(self.people.nodes)), plan[-1]
