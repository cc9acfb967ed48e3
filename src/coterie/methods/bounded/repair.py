"""After optimising: bring the communities below the minimum up to it, and keep all connected."""

from functools import partial
from typing import NamedTuple

import numpy as np

from coterie.methods.bounded.appeal import Scratch, add_weight, favourite, link_weight, weights_into
from coterie.methods.bounded.connected import (
    Searches,
    degree,
    holds_without,
    new_mark,
    own_group,
    relocate,
    search,
    split_unconnected,
)
from coterie.methods.bounded.objective import Level, Objective, Partition
from coterie.methods.bounded.tuning import FIRST_MINIMUM, LEAST_SEARCH, OWN_CUT, SEARCH_PER_LINK, SHARED_CUT
from coterie.runtime.budget import map_within_budget, new_budget, spend
from coterie.runtime.heap import heap_pop, heap_push
from coterie.runtime.jit import kernel, step

_PLACE = 2**32 - 1  # the part of a heap's key that is a place in `frontier`; the rest is the hold


class Taking(NamedTuple):
    """Working space for taking members from other communities, an entry per person."""

    hold: np.ndarray  # float32: their weight into their community; 0 until asked, infinite if they cannot be spared
    donors: np.ndarray  # uint32: where each member of the growing group came from
    frontier: np.ndarray  # uint32: the people next to that group, as they were met
    met: np.ndarray  # int64: the mark of the last group that met them
    heap: np.ndarray  # int64: the frontier, the loosest first
    budget: np.ndarray  # of links to read, which keeps the whole near-linear for any bounds
    owed: np.ndarray


def repair(objective: Objective, people: Level, partition: Partition, scratch: Scratch) -> np.ndarray:
    """Each person's community, or -1. What is too small grows, the cheapest ways first.

    The partition needs a spare row for each person.
    """
    state = split_unconnected(objective, people, partition)
    count, sizes = len(partition.labels), partition.communities()["people"]
    if len(founders := _founders(people, partition, objective.least)):
        (donors, frontier), (met, heap) = np.empty((2, count), np.uint32), np.zeros((2, count), np.int64)
        budget = new_budget(LEAST_SEARCH + SEARCH_PER_LINK * len(people.indices))
        taking = Taking(np.zeros(count, np.float32), donors, frontier, met, heap, budget, np.zeros(1, np.int64))
        map_within_budget(budget, partial(_grow_all, objective, people, partition, state, taking, scratch), [founders])
    numbers = np.where(sizes < objective.least, -1, np.arange(len(sizes), dtype=np.int32))
    return numbers.take(partition.labels)


def _grow_all(
    objective: Objective,
    people: Level,
    partition: Partition,
    state: Searches,
    taking: Taking,
    scratch: Scratch,
    founders: np.ndarray,
) -> None:
    given = people, partition, state, taking, scratch
    # Each merge reads the whole group, so a high minimum is reached by doubling: groups then meet others of their size.
    # Between narrow bounds the pieces stay small, or no sum of them would fit.
    least, piece = float(FIRST_MINIMUM), max((objective.cap - objective.least) / 4, objective.least / FIRST_MINIMUM)
    while least < min(objective.least, piece):
        _grow_small(objective._replace(least=least), *given, _founders(people, partition, least), 0.0, 0.0)
        taking.hold[:], least = 0, 2 * least
    if least > FIRST_MINIMUM:  # the doubling has merged groups
        founders = _founders(people, partition, objective.least)
    for own_cut, shared_cut in ((0.0, 0.0), (OWN_CUT, 0.0), (OWN_CUT, SHARED_CUT)):
        _grow_small(objective, *given, founders, own_cut, shared_cut)


def _founders(level: Level, partition: Partition, least: float) -> np.ndarray:
    """A member of each community below `least` that can grow, since it is no whole component. The largest go first."""
    sizes = partition.communities()["people"]
    linked_outside = np.full(len(sizes), -1)
    _note_linked_outside(level, partition.labels, sizes < least, linked_outside)
    founders = linked_outside[linked_outside >= 0]
    return founders[np.argsort(-sizes[partition.labels[founders]], kind="stable")]


@kernel
def _note_linked_outside(level: Level, labels: np.ndarray, small: np.ndarray, linked_outside: np.ndarray) -> None:
    for person in range(len(labels)):
        if small[labels[person]]:
            for link in range(level.indptr[person], level.indptr[person + 1]):
                if labels[level.indices[link]] != labels[person]:
                    linked_outside[labels[person]] = person
                    break


@kernel
def _grow_small(
    objective: Objective,
    level: Level,
    partition: Partition,
    state: Searches,
    taking: Taking,
    scratch: Scratch,
    founders: np.ndarray,
    own_cut: float,
    shared_cut: float,
) -> None:
    """Bring the groups of these people up to the minimum.

    A group merges into its best neighbour with room. Where none has room it takes their adjacent members, while the
    weight so cut is within `own_cut` times its own, or else within what all have left of `shared_cut`.
    """
    labels, sums = partition.labels, partition.sums
    for founder in founders:
        while sums[labels[founder]].people < objective.least:
            size = own_group(level, partition, state, founder)
            if not _merge(objective, level, partition, state, scratch, size):
                free = own_cut * sums[labels[founder]].flow
                cut = _take_enough(objective, level, partition, state, taking, size, free + shared_cut)
                shared_cut -= max(cut - free, 0.0)
                break


@step
def _merge(
    objective: Objective, level: Level, partition: Partition, state: Searches, scratch: Scratch, size: int
) -> bool:
    own, found = partition.labels[state.group[0]], np.uint64(0)
    scratch.weights[own] = 1  # inner links are never found
    for place in range(size):
        member = state.group[place]
        for link in range(level.indptr[member], level.indptr[member + np.uint32(1)]):
            found = add_weight(scratch, found, partition.labels[level.indices[link]], link_weight(level, link))
    scratch.weights[own] = 0
    target = favourite(objective, partition.sums, scratch, found, partition.sums[own], own)[0]
    for place in range(size if target != own else 0):
        relocate(objective, level, partition, state.group[place], target)
    return target != own


@step
def _take_enough(
    objective: Objective,
    level: Level,
    partition: Partition,
    state: Searches,
    taking: Taking,
    size: int,
    most_cut: float,
) -> float:
    """Fill the group up with its most loosely held neighbours, or take none. Return the weight cut."""
    labels, own = partition.labels, partition.labels[state.group[0]]
    before, cut, mark = size, 0.0, new_mark(state)
    looked_around = met = waiting = 0
    while size < objective.least:
        for place in range(looked_around, size):
            member = state.group[place]
            spend(taking.budget, taking.owed, degree(level, member))
            for link in range(level.indptr[member], level.indptr[member + np.uint32(1)]):
                person = level.indices[link]
                if taking.met[person] != mark and _can_give(objective, partition, labels[person], own):
                    if taking.hold[person] == 0:
                        taking.hold[person] = weights_into(level, labels, person, labels[person], own)[0]
                    taking.met[person], taking.frontier[met] = mark, person
                    key = np.int64(np.float32(taking.hold[person]).view(np.int32)) << 32 | met  # bits sort as floats do
                    waiting, met = heap_push(taking.heap, waiting, key), met + 1
        looked_around = size
        if not waiting or not spend(taking.budget, taking.owed, 1):
            break
        person = taking.frontier[taking.heap[0] & _PLACE]
        waiting, hold = heap_pop(taking.heap, waiting), taking.hold[person]
        if _can_give(objective, partition, labels[person], own):
            if cut + hold > most_cut:
                break
            grown = _take(objective, level, partition, state, taking, person, size)
            cut, size = cut + hold * (grown > size), grown
    if size >= objective.least:
        return cut
    for place in range(before, size):
        relocate(objective, level, partition, state.group[place], taking.donors[place])
    return 0.0


@step
def _can_give(objective: Objective, partition: Partition, donor: np.uint32, own: np.uint32) -> bool:
    return donor != own and partition.sums[donor].people > objective.least


@step
def _take(
    objective: Objective,
    level: Level,
    partition: Partition,
    state: Searches,
    taking: Taking,
    person: np.uint32,
    size: int,
) -> int:
    """Move a person into the group, with whoever hangs on them alone, if the bounds allow. Return the group's size."""
    labels, own, donor = partition.labels, partition.labels[state.group[0]], partition.labels[person]
    members = np.int64(partition.sums[donor].people)
    spare, read = holds_without(level, labels, state, person)
    mark = new_mark(state)
    state.seen[person], state.reached[0] = mark, person
    end = kept_start = kept_end = np.int64(1)
    if not spare:  # the largest part stays
        for link in range(level.indptr[person], level.indptr[person + np.uint32(1)]):
            other = level.indices[link]
            if labels[other] == donor and state.seen[other] != mark:
                start, end = end, search(level, labels, state, mark, np.int64(other), end, members)
                if end - start > kept_end - kept_start:
                    kept_start, kept_end = start, end
        for place in range(end):
            read += degree(level, state.reached[place])
    spend(taking.budget, taking.owed, read)
    leaving = end - (kept_end - kept_start)
    if members - leaving < objective.least or size + leaving > objective.cap:
        taking.hold[person] = np.inf  # asking once keeps the leaves of a huge star from costing a search each
        return size
    for place in range(end):
        if not kept_start <= place < kept_end:
            taken = state.reached[place]
            relocate(objective, level, partition, taken, own)
            state.group[size], taking.donors[size], taking.hold[taken] = taken, donor, 0
            size += 1
    return size
