"""The two searches for twofold clusters: all of them in a small network, or good ones grown from many seeds."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from coterie.core.csr import UNWEIGHTED, Graph, keep_links, offsets, row_entries, row_sums, rows_of, strengths
from coterie.core.sparse_rows import SparseRows, add_mirrors, link_products
from coterie.methods.attributed.twofold_growth import TwofoldGrowth, TwofoldRules, grow_from
from coterie.progress import bar

Cluster = tuple[tuple[int, ...], tuple[int, ...]]  # people and attributes, both rising
Ranges = dict[int, tuple[float, float]]  # the lowest and highest value of each attribute that is agreed on

EXACT_PEOPLE = 200
EXACT_STEPS = {"exact": 500_000, "auto": 40_000}  # the latter suffice for any 15 people
_MOST_LINKS = 300  # that the greedy search follows from one person
_SEEDS_AT_ONCE, _LISTED_AT_ONCE = 1024, 1 << 16


class Clusters(NamedTuple):
    """Two tables with a row for each cluster."""

    people: SparseRows
    attributes: SparseRows

    @classmethod
    def listed(cls, held: SparseRows, counts: Sequence[Any], items: Sequence[Any]) -> "Clusters":
        """From how many people and attributes each has, and all of those one after another."""
        tables = (
            SparseRows(offsets(np.array(count, np.int64)), np.array(listing, np.int32), UNWEIGHTED, columns)
            for count, listing, columns in zip(counts, items, (len(held.indptr) - 1, held.columns), strict=True)
        )
        return cls(*(table.by_column().by_column() for table in tables))  # which sorts the rows


def useful_links(graph: Graph, held: SparseRows, rules: TwofoldRules) -> Graph:
    """The links that can lie inside a cluster: their ends have enough attributes in common."""
    return keep_links(graph, link_products(graph, held.flags()) >= rules.least_attributes)


def all_clusters(graph: Graph, held: SparseRows, rules: TwofoldRules, steps: int) -> Clusters | None:
    """Every twofold cluster, or None where that takes more than so many steps."""
    if np.count_nonzero(np.diff(graph.indptr)) > EXACT_PEOPLE:
        return None
    visits = list(islice(_Enumeration(graph, held, rules).visits(), steps + 1))
    if len(visits) > steps:
        return None
    sides = [[cluster[side] for cluster in visits if cluster] for side in (0, 1)]
    return Clusters.listed(held, [list(map(len, side)) for side in sides], [list(chain(*side)) for side in sides])


class _Enumeration:
    """Visits each connected set once, and cuts off those that no further members could make a cluster.

    Sets of people are the bits of an integer; only people with a link have a bit.
    """

    def __init__(self, graph: Graph, held: SparseRows, rules: TwofoldRules) -> None:
        self.rules, self.needed = rules, rules.needed.tolist()
        self.people = np.flatnonzero(np.diff(graph.indptr)).tolist()
        bit = {person: 1 << place for place, person in enumerate(self.people)}
        self.neighbours, self.values = [], []
        for person in self.people:
            links, entries = (slice(*indptr[person : person + 2]) for indptr in (graph.indptr, held.indptr))
            self.neighbours.append(sum(bit[other] for other in graph.indices[links].tolist()))
            self.values.append(dict(zip(held.indices[entries].tolist(), held.values[entries].tolist(), strict=True)))

    def visits(self) -> Iterator[Cluster | None]:
        for first, values in enumerate(self.values):
            ranges = {attribute: (value, value) for attribute, value in values.items()}
            yield from self._extend([first], 1 << first, self.neighbours[first], (2 << first) - 1, ranges)

    def _extend(
        self, members: list[int], inside: int, near: int, barred: int, ranges: Ranges
    ) -> Iterator[Cluster | None]:
        """The set itself, then the sets that add someone `near` who is not `barred`, as the members themselves are."""
        size, rules = len(members), self.rules
        within_reach = inside | ~barred
        most = min((self.neighbours[member] & within_reach).bit_count() for member in members)
        if len(ranges) < rules.least_attributes or most < self.needed[max(size, rules.least_people)]:
            yield None
            return
        fewest = min((self.neighbours[member] & inside).bit_count() for member in members)
        holds = size >= rules.least_people and fewest >= self.needed[size]
        yield (tuple(sorted(self.people[member] for member in members)), tuple(ranges)) if holds else None
        while size + 1 < len(self.needed) and (open_ := near & ~barred):
            newcomer = open_.bit_length() - 1
            barred |= 1 << newcomer
            wider = near | self.neighbours[newcomer]
            narrowed = self._narrowed(ranges, self.values[newcomer])
            yield from self._extend([*members, newcomer], inside | 1 << newcomer, wider, barred, narrowed)

    def _narrowed(self, ranges: Ranges, values: dict[int, float]) -> Ranges:
        widened = (
            (attribute, min(low, values[attribute]), max(high, values[attribute]))
            for attribute, (low, high) in ranges.items()
            if attribute in values
        )
        return {attribute: (low, high) for attribute, low, high in widened if high - low <= self.rules.width}


def grown_clusters(whole: Graph, graph: Graph, held: SparseRows, rules: TwofoldRules) -> Clusters:
    """A cluster from each person who is not well covered yet, those in the closest circles first.

    `graph` has the useful links of `whole`.
    """
    volumes = strengths(whole)
    graph, closeness = _closest_links(graph)
    graph = graph._replace(weights=(graph.weights if len(graph.weights) else np.ones(len(closeness))) / volumes.sum())
    volumes /= volumes.sum() or 1
    degrees = np.diff(graph.indptr)
    seeds = np.argsort(-row_sums(graph.indptr, closeness) / np.maximum(degrees, 1), kind="stable")
    seeds = seeds[degrees[seeds] >= rules.needed[rules.least_people]]
    state, cover = TwofoldGrowth.empty(len(degrees), held.columns), np.zeros(len(degrees), np.int32)
    found = np.empty((2, max(len(rules.needed), held.columns) + _LISTED_AT_ONCE), np.int32)
    counts, done = np.zeros((len(seeds), 2), np.int64), 0
    people, attributes = array("i"), array("i")
    with bar("Growing clusters") as update:
        while done < len(seeds):
            update(done, len(seeds))
            batch = slice(done, done + _SEEDS_AT_ONCE)
            done += grow_from(seeds[batch], cover, graph, closeness, volumes, held, rules, state, found, counts[batch])
            people.frombytes(found[0, : counts[batch, 0].sum()].tobytes())
            attributes.frombytes(found[1, : counts[batch, 1].sum()].tobytes())
    return Clusters.listed(held, list(counts[counts[:, 0] > 0].T), (people, attributes))


def _closest_links(graph: Graph) -> tuple[Graph, np.ndarray]:
    """The graph with each hub cut back to its closest links, and each link's common neighbours."""
    closeness = link_products(graph, SparseRows.of_links(graph).flags())
    indptr, links = row_entries(graph.indptr, np.flatnonzero(np.diff(graph.indptr) > _MOST_LINKS))
    cut, ties = np.zeros(len(closeness)), rows_of(graph.indptr)[links] ^ graph.indices[links]  # alike from both ends
    for start, stop in pairwise(indptr.tolist()):
        own = links[start:stop]
        cut[own[np.lexsort((ties[start:stop], -closeness[own]))[_MOST_LINKS:]]] = 1
    add_mirrors(graph, cut)
    return keep_links(graph, cut == 0), closeness[cut == 0]
