"""After optimising: make every community connected, and bring those below the minimum up to it."""

from typing import NamedTuple

import numpy as np

from coterie.kernels.graph import find_root, join
from coterie.kernels.jit import kernel, step
from coterie.kernels.objective import (
    COUNT,
    Level,
    Rules,
    Scratch,
    Tally,
    add_weight,
    best_join,
    exit_slope,
    link_weight,
    shift,
    sums_of,
    term_with,
)

_NOBODY = -1


class Rescue(NamedTuple):
    """The state of groups that take members from their neighbours. All but `sizes` are per person."""

    labels: np.ndarray  # uint32
    sizes: np.ndarray  # int64, per community
    hold: np.ndarray  # float32: a person's weight into their community; below 0 until asked, infinite if immovable
    seen: np.ndarray  # int64: the last search that reached them
    reached: np.ndarray  # uint32: the queue of a search
    group: np.ndarray  # uint32: the members of the growing group
    donors: np.ndarray  # uint32: where each of them came from
    searches: np.ndarray  # one int64


@kernel
def connected_parts(level: Level, labels: np.ndarray, parent: np.ndarray) -> None:
    """Name each node's connected part of its community by that part's first node. `parent` starts as 0, 1, 2..."""
    for node in range(len(labels)):
        for link in range(level.indptr[node], level.indptr[node + 1]):
            if labels[level.indices[link]] == labels[node]:
                join(parent, node, np.int64(level.indices[link]))
    for node in range(len(labels)):
        parent[node] = parent[parent[node]]


@kernel
def merge_small(
    rules: Rules,
    level: Level,
    small: np.ndarray,
    least: int,
    total_exit: float,
    parent: np.ndarray,
    following: np.ndarray,
    scratch: Scratch,
) -> None:
    """Merge each of these nodes, which are whole communities, into its best neighbour with room, until large enough.

    `parent` is a union-find and `following` a ring through each set; both start as 0, 1, 2...
    """
    tally, slope = level.nodes, exit_slope(rules, total_exit)
    for start in small:
        own = np.uint32(find_root(parent, np.int64(start)))
        while tally.rows[own, COUNT] < least:
            found, node = np.uint64(0), np.int64(own)
            scratch.weights[own] = 1  # inner links are never found
            while True:
                for link in range(level.indptr[node], level.indptr[node + 1]):
                    other = np.uint32(find_root(parent, np.int64(level.indices[link])))
                    found = add_weight(scratch, found, other, link_weight(level, link))
                node = following[node]
                if node == own:
                    break
            scratch.weights[own] = 0
            sums = sums_of(rules, tally, own)
            _, target, weight = best_join(rules, tally, scratch, found, sums, own, total_exit, slope)
            if target == own:
                break
            shift(rules, tally, target, sums, weight, 1.0, term_with(rules, tally, target, sums, weight, 1.0))
            parent[own] = target
            following[own], following[target] = following[target], following[own]
            own = target
    for start in small:
        parent[start] = find_root(parent, np.int64(start))


@kernel
def rescue_small(level: Level, state: Rescue, founders: np.ndarray, least: int, cap: int) -> None:
    """Bring the group of each of these people up to `least` with adjacent members of its neighbours, or leave it be."""
    labels, sizes = state.labels, state.sizes
    for founder in founders:
        own = labels[founder]
        if sizes[own] >= least:
            continue
        state.searches[0] += 1
        size = before = _search(level, state, founder, 0)
        for place in range(size):
            state.group[place] = state.reached[place]
        while size < least:
            person = _loosest_neighbour(level, state, size, least, cap)
            if person == _NOBODY:
                break
            donor = labels[person]
            if sizes[donor] + size <= cap:  # an earlier rescue has made room
                for place in range(size):
                    labels[state.group[place]] = donor
                sizes[donor] += size
                sizes[own], size, before = 0, 0, 0
                break
            size = _take(level, state, np.uint32(person), own, size, least, cap)
        if size < least:
            for place in range(before, size):
                labels[state.group[place]] = state.donors[place]
                sizes[state.donors[place]] += 1
            sizes[own] = before


@step
def _search(level: Level, state: Rescue, start: np.uint32, end: int) -> int:
    """Append to `reached[:end]` the people of its community that `start` reaches, and return the new end."""
    search, label, place = state.searches[0], state.labels[start], end
    state.seen[start], state.reached[end] = search, start
    end += 1
    while place < end:
        person = state.reached[place]
        place += 1
        for link in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
            other = level.indices[link]
            if state.labels[other] == label and state.seen[other] != search:
                state.seen[other], state.reached[end] = search, other
                end += 1
    return end


@step
def _loosest_neighbour(level: Level, state: Rescue, size: int, least: int, cap: int) -> int:
    """The person next to the group whom their community holds least; before all, one whose community has room."""
    labels, own = state.labels, state.labels[state.group[0]]
    loosest, least_hold = _NOBODY, np.float32(np.inf)
    for place in range(size):
        member = state.group[place]
        for link in range(level.indptr[member], level.indptr[member + np.uint32(1)]):
            person = level.indices[link]
            donor = labels[person]
            if donor == own:
                continue
            if state.sizes[donor] + size <= cap:
                return np.int64(person)
            if state.hold[person] < 0:
                state.hold[person] = 0
                for other in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
                    state.hold[person] += link_weight(level, other) * (labels[level.indices[other]] == donor)
            if state.hold[person] < least_hold and state.sizes[donor] > least:
                loosest, least_hold = np.int64(person), state.hold[person]
    return loosest


@step
def _take(level: Level, state: Rescue, person: np.uint32, own: np.uint32, size: int, least: int, cap: int) -> int:
    """Move a person into the group, with whoever hangs on them alone, if the bounds allow. Return the group's size."""
    labels, donor = state.labels, state.labels[person]
    state.searches[0] += 1
    state.seen[person], state.reached[0] = state.searches[0], person
    end, kept_start, kept_end = 1, 0, 0
    for link in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
        other = level.indices[link]
        if labels[other] == donor and state.seen[other] != state.searches[0]:
            start, end = end, _search(level, state, other, end)
            if end - start > kept_end - kept_start:
                kept_start, kept_end = start, end
    kept = kept_end - kept_start
    if kept < least or size + end - kept > cap:
        state.hold[person] = np.inf  # asking once keeps the leaves of a huge star from costing a search each
        return size
    for place in range(end):
        if not kept_start <= place < kept_end:
            taken = state.reached[place]
            labels[taken], state.hold[taken] = own, -1
            state.group[size], state.donors[size] = taken, donor
            size += 1
    state.sizes[own], state.sizes[donor] = size, kept
    return size
