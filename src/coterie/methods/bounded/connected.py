"""Searches within a community, which keep it connected. After optimising, one may have fallen apart."""

from typing import NamedTuple

import numpy as np

from coterie.core.csr import group_by
from coterie.methods.bounded.appeal import weights_into
from coterie.methods.bounded.objective import Level, Objective, Partition, shift, spare_community
from coterie.runtime.intrinsics import prefetch
from coterie.runtime.jit import kernel, routine, step
from coterie.runtime.threads import share_out, spans


class Searches(NamedTuple):
    """Working space, an entry per person."""

    seen: np.ndarray  # int64: the mark of the last search that reached them
    reached: np.ndarray  # uint32: the queue of a search
    group: np.ndarray  # uint32: the members of the group in hand
    marks: np.ndarray  # one int64: the last mark given out


def split_unconnected(objective: Objective, people: Level, partition: Partition) -> Searches:
    """Give each connected part a community of its own. Returns the working space, for further searches."""
    labels = partition.labels
    reached, group = np.empty((2, len(labels)), np.uint32)
    state = Searches(np.zeros(len(labels), np.int64), reached, group, np.ones(1, np.int64))
    starts, members = group_by(labels, partition.used[0])
    share_out(lambda span: _find_strays(*span, people, labels, state, starts, members), spans(8 * starts))
    _part_strays(objective, people, partition, state)
    return state


@step
def new_mark(state: Searches) -> int:
    state.marks[0] += 1
    return state.marks[0]


@step
def search(level: Level, labels: np.ndarray, state: Searches, mark: int, start: int, end: int, enough: int) -> int:
    """Append to `reached[:end]` those of its community whom `start` reaches, up to `enough`; return the new end."""
    label, place = labels[start], end
    state.seen[start], state.reached[end] = mark, start
    end += 1
    while place < end < enough:
        person = state.reached[place]
        place += 1
        for link in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
            other = level.indices[link]
            if labels[other] == label and state.seen[other] != mark:
                state.seen[other], state.reached[end] = mark, other
                end += 1
    return end


@kernel
def _find_strays(
    first: int, last: int, level: Level, labels: np.ndarray, state: Searches, starts: np.ndarray, members: np.ndarray
) -> None:
    """Mark as seen whoever is connected to the last member of their community, who has the most links.

    Most members have a neighbour with more links, and find one among their first few. Only the rest need a search.
    """
    for community in range(first, last):
        start, stop = starts[community], starts[community + 1]
        for place in range(start, stop):
            prefetch(level.indices, level.indptr[members[place]])
        for place in range(stop - 1, start - 1, -1):
            state.seen[members[place]] = place == stop - 1 or _is_next_to_seen(level, labels, state, members[place])
        for place in range(start, stop):
            if not state.seen[members[place]] and _is_next_to_seen(level, labels, state, members[place]):
                search(level, labels, state, np.int64(1), np.int64(members[place]), start, stop)


@step
def _is_next_to_seen(level: Level, labels: np.ndarray, state: Searches, person: int) -> bool:
    for link in range(level.indptr[person], level.indptr[person + 1]):
        other = level.indices[link]
        if (labels[other] == labels[person]) & (state.seen[other] != 0):
            return True
    return False


@kernel
def _part_strays(objective: Objective, level: Level, partition: Partition, state: Searches) -> None:
    """Give each connected part of the unseen a community of its own."""
    for founder in range(len(partition.labels)):
        if not state.seen[founder]:
            target = spare_community(partition)
            for place in range(own_group(level, partition, state, founder)):
                relocate(objective, level, partition, state.group[place], target)
            partition.used[0] += 1


@step
def own_group(level: Level, partition: Partition, state: Searches, founder: int) -> int:
    """List in `group` those of its community whom `founder` reaches, and return their number."""
    size = search(level, partition.labels, state, new_mark(state), founder, np.int64(0), len(state.seen))
    for place in range(size):
        state.group[place] = state.reached[place]
    return size


@routine
def relocate(objective: Objective, level: Level, partition: Partition, person: np.uint32, target: np.uint32) -> None:
    own, mover = partition.labels[person], level.nodes[person]
    own_weight, weight = weights_into(level, partition.labels, person, own, target)
    shift(objective, partition.sums[own], mover, own_weight, -1.0)
    shift(objective, partition.sums[target], mover, weight, 1.0)
    partition.labels[person] = target


@routine
def holds_without(level: Level, labels: np.ndarray, state: Searches, person: np.uint32) -> tuple[bool, int]:
    """Whether a community stays connected without this member, and how many links were read to tell.

    The search ends once it has met all their neighbours in it, which is mostly soon.
    """
    wanted, mark, missing = new_mark(state), new_mark(state), -1
    for link in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
        other = level.indices[link]
        if labels[other] == labels[person]:
            if missing < 0 or degree(level, other) < degree(level, state.reached[0]):
                state.reached[0] = other
            state.seen[other] = wanted
            missing += 1
    state.seen[person] = state.seen[state.reached[0]] = mark
    place, end, read = 0, 1, degree(level, person)
    while missing > 0 and place < end:
        member = state.reached[place]
        place, read = place + 1, read + degree(level, member)
        for link in range(level.indptr[member], level.indptr[member + np.uint32(1)]):
            other = level.indices[link]
            if labels[other] == labels[person] and state.seen[other] != mark:
                missing -= state.seen[other] == wanted
                state.seen[other], state.reached[end] = mark, other
                end += 1
    return missing == 0, read


@step
def degree(level: Level, node: np.uint32) -> np.int64:
    return np.int64(level.indptr[node + np.uint32(1)] - level.indptr[node])
