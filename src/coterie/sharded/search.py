"""Bounded communities in a network that lies in blocks on the workers.

Label propagation makes small groups, and those that pull at each other share a shard. The engine runs on each shard
with the whole network's totals. Then the communities between which people are torn are cut into new shards, and the
engine starts from the last result. Every community comes from one run of the engine, so it keeps its promises.

The caller keeps each person's group. What the workers say of each person passes by one block at a time.
"""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from coterie.cluster.stages import ClusterStages
from coterie.core.csr import group_by
from coterie.core.sizes import Size
from coterie.methods.bounded.partition import ObjectiveName, Totals, partition
from coterie.sharded.blocks import Pulls, Rows, inner_links, pulls_in, shard_of_pieces
from coterie.sharded.cutting import shards_of
from coterie.sharded.votes import counted_votes, moved, sums_by

PROPAGATIONS = 8
MOST_ROUNDS = 24
TORN = 0.02  # a community is searched again only if the pulls on those who are torn exceed this share of its weight
# Shares of the weight inside all communities.
CONTENT = 0.002  # the search ends if the pulls on all who are torn come to no more
SETTLED, PATIENCE = 0.005, 4  # or if so many rounds have added no more
FULL_DISCOUNT = 0.1  # of the weight into a group that has no room
PERSON_LOAD = 8  # in link ends, beside their own
LEAST_COMMUNITIES = 8  # so many of the largest size fit in a shard, even if that leaves other shards empty


class ShardedSearch:
    """`blocks` are futures, and `strength` is twice the weight of all links."""

    def __init__(
        self,
        stages: ClusterStages,
        blocks: list[Any],
        degrees: np.ndarray,
        strength: float,
        *,
        shards: int,
        name: ObjectiveName,
        size: Size,
        resolution: float,
        seed: int,
    ) -> None:
        self._stages, self._blocks, self._degrees, self._strength = stages, blocks, degrees, strength
        self._engine = {"name": name, "size": size, "resolution": resolution, "strength": strength}
        self._least, self._cap, self._random = size.least, size.cap(len(degrees)), np.random.default_rng(seed)
        self._load = int(degrees.sum(dtype=np.int64)) + PERSON_LOAD * len(degrees)
        self._limit = self._load * max(1 / shards, LEAST_COMMUNITIES * self._cap / len(degrees))
        self.rounds = 0

    def largest_share(self) -> float:
        """Of the network, the most that one shard gets: the last groups may join one that is almost full."""
        return min(2 * self._limit / self._load, 1.0)

    def labels(self) -> np.ndarray:
        """Each person's community, or -1."""
        groups, inside = self._propagated(), []
        runs = np.arange(groups.max() + 1, dtype=np.int32)  # the run of the engine that each group came from
        while self.rounds < MOST_ROUNDS:
            sizes, shared = sums_by(groups), self._stages.share(groups)
            votes = counted_votes(groups, sizes, runs, self._pulls(f"Planning round {self.rounds + 1}", shared, sizes))
            loads = sums_by(groups, self._degrees) + PERSON_LOAD * sizes
            inside.append(votes.inside.sum())
            if self.rounds:
                loads *= votes.torn > TORN * votes.inside
                settled = max(inside[-PATIENCE:]) <= (1 + SETTLED) * max(inside[1:-PATIENCE], default=-1)
                if settled or votes.torn[loads > 0].sum() <= CONTENT * inside[-1]:
                    break
            shard = shards_of(votes.pairs(), loads, self._limit)
            del votes, loads
            groups, runs = self._round(groups, shared, runs, shard, self._strength - inside[-1])
        return np.where(sums_by(groups) < self._least, -1, np.arange(len(runs), dtype=np.int32))[groups]

    def audiences(self, labels: np.ndarray) -> np.ndarray:
        """For those in no community, the nearest one, as `attach` finds it but for ties; else -1."""
        nowhere = labels.max() + 1
        homes = np.where(labels < 0, nowhere, labels)
        waiting, before = np.count_nonzero(self._degrees[labels < 0]), None
        while waiting and waiting != before:
            shared, before = self._stages.share(homes.copy()), waiting
            for people, pulls in self._pulls("Finding audiences", shared, np.zeros(nowhere + 1)):
                reached = (homes[people] == nowhere) & (pulls.best >= 0)
                homes[people][reached] = pulls.best[reached]
                waiting -= np.count_nonzero(reached)
        homes[(labels >= 0) | (homes == nowhere)] = -1
        return homes

    def _propagated(self) -> np.ndarray:
        groups = np.arange(len(self._degrees), dtype=np.int32)
        for step in range(1, PROPAGATIONS + 1):
            sizes = sums_by(groups)
            pulls = self._pulls(f"Grouping, step {step} of {PROPAGATIONS}", self._stages.share(groups), sizes)
            groups = moved(groups, sizes, pulls, self._cap, self._random)
        return groups

    def _pulls(self, title: str, groups: Any, sizes: np.ndarray) -> Iterator[tuple[slice, Pulls]]:
        """The people of each block in turn, with their pulls. `groups` is a future."""
        shared = ([each] * len(self._blocks) for each in (groups, self._stages.share(sizes >= self._cap)))
        salt, first = int(self._random.integers(2**31)), 0
        found = self._stages.map(pulls_in, self._blocks, *shared, discount=FULL_DISCOUNT, salt=salt)
        for pulls in self._stages.fetch(title, found):
            yield slice(first, first := first + len(pulls.best)), pulls

    def _round(
        self, groups: np.ndarray, shared: Any, runs: np.ndarray, shard: np.ndarray, exits: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The groups and their runs, once the engine has searched every shard. Groups in shard -1 stay as they are.

        A task takes a batch of shards, so that there are no more tasks than blocks.
        """
        stages, blocks, shards = self._stages, self._blocks, int(shard.max()) + 1
        starts, people = group_by(shard[groups], shards)
        places = np.full(len(groups), -1, np.int32)
        places[people] = np.arange(len(people), dtype=np.int32)
        batches = np.unique(np.linspace(0, shards, len(blocks) + 1).astype(int))
        arrays = ([each] * len(blocks) for each in (shared, stages.share(places)))
        links = stages.shuffle(
            stages.map(inner_links, blocks, *arrays, starts=starts, batches=batches), len(batches) - 1
        )
        seed = int(self._random.integers(2**32))
        found = stages.map(_optimised, links, **self._engine, seed=seed, exits=exits, afresh=not self.rounds)
        del links, places
        self.rounds += 1

        groups, counts = (np.cumsum(shard < 0, dtype=np.int32) - 1)[groups], []
        count = np.count_nonzero(shard < 0)
        for at, labels in enumerate(chain.from_iterable(stages.fetch(f"Round {self.rounds}", found))):
            groups[people[starts[at] : starts[at + 1]]] = count + labels
            counts.append(labels.max(initial=-1) + 1)
            count += counts[-1]
        runs = runs[shard < 0]
        return groups, np.append(runs, np.repeat(np.arange(shards, dtype=np.int32) + runs.max(initial=0) + 1, counts))


def _optimised(
    links: list[list[Rows]], *, strength: float, exits: float, afresh: bool, **engine: Any
) -> list[np.ndarray]:
    """The groups in each shard of a batch, from 0 up with no gap. Those in no community have a group each."""
    results = []
    for pieces in zip(*links, strict=True):
        graph, strengths, groups = shard_of_pieces(pieces)
        totals = Totals(strengths, strength, exits * max(1 - strengths.sum() / strength, 0.0) if strength else 0.0)
        # Only a Leiden round can split what it starts from.
        start: dict[str, Any] = {} if afresh else {"start": np.unique(groups, return_inverse=True)[1], "rounds": 1}
        labels = partition(graph, totals=totals, **start, **engine)
        labels = np.where(labels < 0, -1 - np.arange(len(labels)), labels)
        results.append(np.unique(labels, return_inverse=True)[1].astype(np.int32))
    return results
