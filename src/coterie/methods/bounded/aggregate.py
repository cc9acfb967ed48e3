"""From one level to the next: refine each community into connected groups, and make each group a node."""

import numpy as np

from coterie.methods.bounded.appeal import Scratch, add_weight, favourite, link_weight, weights_into
from coterie.methods.bounded.objective import Level, Objective, alone_cost, exit_slope, join_cost, shift
from coterie.runtime.intrinsics import prefetch
from coterie.runtime.jit import kernel


@kernel
def refine(
    first: int,
    last: int,
    objective: Objective,
    level: Level,
    starts: np.ndarray,
    members: np.ndarray,
    groups: np.ndarray,
    sums: np.ndarray,
    total_exit: float,
    scratch: Scratch,
) -> None:
    """Within each of these communities, let every node that is still alone join its best group, as Leiden does.

    A group is named by its founder's place in `members`, so a community's groups are one range of numbers. Other
    threads change `groups` outside that range only, and what they write never shows here.
    """
    slope = exit_slope(objective, total_exit)
    for community in range(first, last):
        start, size = np.uint32(starts[community]), np.uint32(starts[community + 1] - starts[community])
        local = sums[start:]
        for place in range(size):
            local[place] = level.nodes[members[start + place]]
        for place in range(size):
            node = members[start + place]
            mover = level.nodes[node]
            if local[place].people > mover.people:
                continue
            found = np.uint64(0)
            scratch.weights[size] = 1  # links that leave the community land here, and are never found
            for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
                group = min(np.uint32(groups[level.indices[link]] - start), size)
                found = add_weight(scratch, found, group, link_weight(level, link))
            scratch.weights[size] = 0
            target, weight, _ = favourite(objective, local, scratch, found, mover, np.uint32(place))
            joining = join_cost(objective, local[target], mover, 0.0, weight, total_exit, slope)
            if target != place and joining < alone_cost(objective, mover, 0.0, total_exit, slope):
                shift(objective, local[target], mover, weight, 1.0)
                local[place].people = 0
                groups[node] = start + target


@kernel
def drop_empty(labels: np.ndarray, sums: np.ndarray, number: np.ndarray, numbers: np.ndarray, kept: np.ndarray) -> int:
    """Copy the communities with people to `kept`, write each label's new number, and return how many there are."""
    count = np.uint64(0)
    for community in range(np.uint64(len(sums))):
        number[community], kept[count] = count, sums[community]
        count += np.uint64(sums[community].people > 0)
    for node in range(np.uint64(len(labels))):
        numbers[node] = number[labels[node]]
    return int(count)


@kernel
def count_links(level: Level, groups: np.ndarray, links_before: np.ndarray) -> None:
    """For each group, how many links the members of all earlier ones have."""
    for node in range(np.uint64(len(groups))):
        links_before[groups[node] + np.uint32(1)] += np.int64(level.indptr[node + np.uint64(1)] - level.indptr[node])
    for group in range(1, len(links_before)):
        links_before[group] += links_before[group - 1]


@kernel
def merge_links(
    first: int,
    last: int,
    level: Level,
    starts: np.ndarray,
    members: np.ndarray,
    groups: np.ndarray,
    scratch: Scratch,
    degrees: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
) -> int:
    """Write the summed links of these groups to other groups, and return how many there are."""
    written, last_place = np.uint64(0), starts[last] - np.uint64(1)
    for group in range(np.uint64(first), np.uint64(last)):
        # Most links are inner ones, which are quicker to skip in a loop of their own.
        end = written
        for place in range(starts[group], starts[group + np.uint64(1)]):
            node = members[place]
            prefetch(level.indptr, members[min(place + np.uint64(16), last_place)])
            prefetch(level.indices, level.indptr[members[min(place + np.uint64(8), last_place)]])
            for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
                other = groups[level.indices[link]]
                indices[end], weights[end] = other, link_weight(level, link)
                end += np.uint64(other != group)
        found = np.uint64(0)
        for link in range(written, end):
            found = add_weight(scratch, found, indices[link], weights[link])
        for entry in range(found):
            other = scratch.found[entry]
            indices[written + entry], weights[written + entry] = other, scratch.weights[other]
            scratch.weights[other] = 0
        degrees[group] = found
        written += found
    return int(written)


@kernel
def weigh_inside(first: int, last: int, level: Level, labels: np.ndarray, inside: np.ndarray) -> None:
    """Note each of these nodes' weight into its own community."""
    for node in range(first, last):
        inside[node] = weights_into(level, labels, np.uint32(node), labels[node], labels[node])[0]
