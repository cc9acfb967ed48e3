"""Growing a twofold cluster, a dense set of people who agree on a set of attributes, from one person."""

from typing import NamedTuple

import numpy as np

from coterie.core.csr import Graph, weight_at
from coterie.core.sparse_rows import SparseRows
from coterie.runtime.jit import kernel, routine, step

_PATIENCE = 8  # members that may join with no better cluster to show for it
_ENOUGH_COVER = 3  # a person in so many clusters starts no further one
_MEMBER = -1


class TwofoldRules(NamedTuple):
    """What makes a twofold cluster, and its quality."""

    needed: np.ndarray  # int64; the links that each member needs inside a cluster of each size, up to the cap
    least_people: int
    least_attributes: int
    width: float
    by_modularity: bool
    a: float
    b: float
    c: float


class TwofoldGrowth(NamedTuple):
    """The working state of one cluster. Between two seeds, `links` is all zeros."""

    members: np.ndarray  # int32, in the order in which they joined
    touched: np.ndarray  # int32: the members and their neighbours
    links: np.ndarray  # int32, per person: links to members
    weight: np.ndarray  # per person: the weight of those links
    closeness: np.ndarray  # per person: the common neighbours along them, which decide between equals
    shared: np.ndarray  # int32, per person: at most so many agreed attributes would survive their joining
    agreed: np.ndarray  # int32: the attributes that all members agree on
    low: np.ndarray  # the range of each one's values among the members
    high: np.ndarray
    lasted: np.ndarray  # int32, per attribute: the size up to which it was agreed on

    @classmethod
    def empty(cls, people: int, attributes: int) -> "TwofoldGrowth":
        members, touched, links, shared = np.zeros((4, people), np.int32)
        (agreed, lasted), (low, high) = np.zeros((2, attributes), np.int32), np.zeros((2, attributes))
        return cls(members, touched, links, np.zeros(people), np.zeros(people), shared, agreed, low, high, lasted)


@kernel
def grow_from(
    seeds: np.ndarray,
    cover: np.ndarray,
    graph: Graph,
    closeness: np.ndarray,
    volumes: np.ndarray,
    held: SparseRows,
    rules: TwofoldRules,
    state: TwofoldGrowth,
    found: np.ndarray,
    counts: np.ndarray,
) -> int:
    """Grow a cluster from each seed whose `cover` is low, while `found` has room. Returns how many seeds that took.

    The two rows of `found` list the clusters' members and their attributes; `counts` has how many of each, by seed.
    """
    people = attributes = 0
    for turn, seed in enumerate(seeds):
        if max(people + len(rules.needed), attributes + held.columns) > found.shape[1]:
            return turn
        size = _grow(seed, graph, closeness, volumes, held, rules, state) if cover[seed] < _ENOUGH_COVER else 0
        counts[turn, 0] = size
        for member in state.members[:size]:
            cover[member] += 1
            found[0, people] = member
            people += 1
        for attribute in held.indices[held.indptr[seed] : held.indptr[seed + 1]]:
            if size and state.lasted[attribute] >= size:
                found[1, attributes] = attribute
                counts[turn, 1] += 1
                attributes += 1
    return len(seeds)


@routine
def _grow(
    seed: int,
    graph: Graph,
    closeness: np.ndarray,
    volumes: np.ndarray,
    held: SparseRows,
    rules: TwofoldRules,
    state: TwofoldGrowth,
) -> int:
    """Add whoever gives the best quality, again and again, and return the size at which the cluster was best, or 0.

    Weights and `volumes` are shares of the total volume. The cluster is the first members of `state`, and its
    attributes are those of the seed that lasted to its size.
    """
    agreed = _start(seed, held, state)
    newcomer, touched, size, best_size, best = seed, 1, 0, 0, 0.0
    inner, volume = 0.0, 0.0
    while newcomer >= 0 and size < max(best_size, rules.least_people) + _PATIENCE:
        inner += state.weight[newcomer] if rules.by_modularity else state.links[newcomer]
        volume += volumes[newcomer]
        state.members[size], state.shared[newcomer] = newcomer, _MEMBER
        size += 1
        agreed = _narrow(newcomer, size, agreed, held, rules.width, state)
        touched = _reach_out(newcomer, touched, agreed, graph, closeness, state)
        quality = _cohesion(rules, size, inner, volume) * size**rules.b * agreed**rules.c
        if quality > 0 and quality >= best and size >= rules.least_people and _all_hold(size, rules, state):
            best, best_size = quality, size
        newcomer = _best_newcomer(size, touched, agreed, inner, volume, volumes, held, rules, state)
    for person in state.touched[:touched]:
        state.links[person] = 0
    return best_size


@step
def _start(seed: int, held: SparseRows, state: TwofoldGrowth) -> int:
    first, count = held.indptr[seed], held.indptr[seed + 1] - held.indptr[seed]
    for slot in range(count):
        state.agreed[slot] = held.indices[first + slot]
        state.low[slot] = state.high[slot] = held.values[first + slot]
    state.touched[0], state.weight[seed] = seed, 0
    return count


@step
def _cohesion(rules: TwofoldRules, size: int, inner: float, volume: float) -> float:
    cohesion = 2 * inner - volume * volume if rules.by_modularity else 2 * inner / max(size * (size - 1), 1)
    return cohesion**rules.a if cohesion > 0 else cohesion


@step
def _all_hold(size: int, rules: TwofoldRules, state: TwofoldGrowth) -> bool:
    fewest = size
    for member in state.members[:size]:
        fewest = min(fewest, state.links[member])
    return fewest >= rules.needed[size]


@step
def _agreeing_entry(person: int, slot: int, held: SparseRows, width: float, state: TwofoldGrowth) -> int:
    """Where the person's value of an agreed attribute stands, or -1 if they lack it or would break the agreement."""
    entry, stop = held.indptr[person], held.indptr[person + 1]
    beyond = stop
    while entry < beyond:
        middle = (entry + beyond) // 2
        entry, beyond = (middle + 1, beyond) if held.indices[middle] < state.agreed[slot] else (entry, middle)
    if entry == stop or held.indices[entry] != state.agreed[slot]:
        return -1
    value = held.values[entry]
    return entry if max(state.high[slot], value) - min(state.low[slot], value) <= width else -1


@step
def _narrow(person: int, size: int, agreed: int, held: SparseRows, width: float, state: TwofoldGrowth) -> int:
    kept = 0
    for slot in range(agreed):
        entry = _agreeing_entry(person, slot, held, width, state)
        if entry >= 0:
            state.agreed[kept], state.lasted[state.agreed[slot]] = state.agreed[slot], size
            state.low[kept] = min(state.low[slot], held.values[entry])
            state.high[kept] = max(state.high[slot], held.values[entry])
            kept += 1
    return kept


@step
def _reach_out(
    member: int, touched: int, agreed: int, graph: Graph, closeness: np.ndarray, state: TwofoldGrowth
) -> int:
    for link in range(graph.indptr[member], graph.indptr[member + 1]):
        other = graph.indices[link]
        if state.links[other] == 0 and other != state.touched[0]:
            state.touched[touched], state.shared[other] = other, agreed
            state.weight[other] = state.closeness[other] = 0
            touched += 1
        state.links[other] += 1
        state.weight[other] += weight_at(graph.weights, link)
        state.closeness[other] += closeness[link]
    return touched


@step
def _best_newcomer(
    size: int,
    touched: int,
    agreed: int,
    inner: float,
    volume: float,
    volumes: np.ndarray,
    held: SparseRows,
    rules: TwofoldRules,
    state: TwofoldGrowth,
) -> int:
    chosen, best = -1, (-np.inf, 0.0)
    if size + 1 == len(rules.needed):
        return chosen
    for person in state.touched[:touched]:
        if state.links[person] < rules.needed[size + 1] or state.shared[person] < rules.least_attributes:
            continue
        added = state.weight[person] if rules.by_modularity else state.links[person]
        cohesion = _cohesion(rules, size + 1, inner + added, volume + volumes[person])
        if cohesion > 0 and cohesion * min(state.shared[person], agreed) ** rules.c < best[0]:
            continue
        shared = 0
        for slot in range(agreed):
            shared += _agreeing_entry(np.int64(person), slot, held, rules.width, state) >= 0
        state.shared[person] = shared
        merit = cohesion * shared**rules.c, state.closeness[person]
        if shared >= rules.least_attributes and merit > best:
            chosen, best = person, merit
    return chosen
