"""From one level to the next, spread over the threads: refine communities, merge groups, number them afresh."""

import numpy as np

from coterie.core.csr import group_by, offsets
from coterie.methods.bounded.aggregate import count_links, drop_empty, merge_links, refine, weigh_inside
from coterie.methods.bounded.appeal import Workspace
from coterie.methods.bounded.objective import SUMS, Level, Objective, Partition
from coterie.runtime.threads import over_rows, run_interruptibly, share_out, spans


def refined_groups(
    objective: Objective, level: Level, partition: Partition, space: Workspace
) -> tuple[np.ndarray, np.ndarray]:
    """Split each community into well-connected groups; return each node's group and the groups' sums."""
    starts, members = group_by(partition.labels, partition.used[0])
    members = members.view(np.uint32)
    groups, sums = np.empty(len(members), np.uint32), np.empty_like(level.nodes)
    groups[members] = np.arange(len(members))
    total_exit = float(level.nodes["exit"].sum()) + objective.outside_exit
    objective = objective._replace(undersize_penalty=0.0)
    share_out(
        lambda span: refine(*span, objective, level, starts, members, groups, sums, total_exit, space.scratch),
        spans(_links_before(level, partition.labels, len(starts) - 1)),
    )
    return compacted(groups, sums)


def merged_level(level: Level, groups: np.ndarray, sums: np.ndarray, space: Workspace) -> Level:
    """The level whose nodes are these groups."""
    starts, members = group_by(groups, len(sums))
    links_before, degrees = _links_before(level, groups, len(sums)), np.empty(len(sums), np.int64)
    starts, members = starts.view(np.uint64), members.view(np.uint32)

    def merge_span(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        room = links_before[span[1]] - links_before[span[0]]
        indices, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
        links = merge_links(*span, level, starts, members, groups, space.scratch, degrees, indices, weights)
        return indices[:links], weights[:links]

    pieces = share_out(merge_span, spans(links_before))
    indices, weights = run_interruptibly(
        lambda: [np.concatenate(arrays) for arrays in zip(*pieces, strict=True)], links_before[-1]
    )
    return Level(offsets(degrees).view(np.uint64), indices, weights, sums)


def _links_before(level: Level, groups: np.ndarray, count: int) -> np.ndarray:
    links_before = np.zeros(count + 1, np.int64)
    count_links(level, groups, links_before)
    return links_before


def compacted(labels: np.ndarray, sums: np.ndarray, spare: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """The same labels and sums without the empty communities, then `spare` rows."""
    numbers, kept = np.empty_like(labels), np.empty(len(sums) + spare, SUMS)
    count = drop_empty(labels, sums, np.empty(len(sums), np.uint32), numbers, kept)
    return numbers, kept[: count + spare]


def everyone_alone(objective: Objective, level: Level) -> Partition:
    nodes = len(level.nodes)
    sums = np.empty(nodes + nodes // 4 + 1, SUMS)  # few will want to be alone again
    sums[:nodes].view(np.uint8)[:] = level.nodes.view(np.uint8)  # NumPy would copy records field by field
    return _partition(objective, np.arange(nodes, dtype=np.uint32), sums, nodes)


def given_partition(objective: Objective, level: Level, labels: np.ndarray) -> Partition:
    """The partition with these labels, in which a node with a negative one is alone."""
    nodes, first_free = len(labels), int(labels.max()) + 1
    labels = np.where(labels < 0, first_free + np.arange(nodes), labels).astype(np.uint32)
    sums, inside = np.empty(first_free + nodes, SUMS), np.empty(nodes)
    for field in ("exit", "flow", "skew", "people"):
        sums[field] = np.bincount(labels, level.nodes[field], len(sums))
    over_rows(weigh_inside, level.indptr, level, labels, inside)
    sums["exit"] -= np.bincount(labels, inside, len(sums)) * (objective.exit_per_link / 2)  # seen from both ends
    return with_spares(_partition(objective, labels, sums, len(sums)), nodes)


def _partition(objective: Objective, labels: np.ndarray, sums: np.ndarray, used: int) -> Partition:
    total_exit = sums["exit"][:used].sum(keepdims=True) + objective.outside_exit
    return Partition(labels, sums, total_exit, np.array([used], np.int64))


def carried_up(partition: Partition, groups: np.ndarray, count: int) -> Partition:
    """The same communities over so many groups, each of which lies within one."""
    labels = np.empty(count, np.uint32)
    labels[groups] = partition.labels
    return with_spares(partition._replace(labels=labels), count)


def with_spares(partition: Partition, spare: int) -> Partition:
    """The same communities, numbered without gaps, and then so many spare rows."""
    labels, sums = compacted(partition.labels, partition.communities(), spare)
    return Partition(labels, sums, partition.total_exit, np.array([len(sums) - spare], np.int64))
