import itertools
import math
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from coterie import OptionError, detect
from coterie.methods.attributed import twofold_search
from tests.attributed import random_attributed, two_clubs, with_attributes
from tests.support import as_sets, clique, network_of


class Definition:
    """Twofold clusters, written from their definition."""

    def __init__(self, network, by_modularity, gamma, least_attributes, width=0.8):
        self.graph = nx.relabel_nodes(nx.from_scipy_sparse_array(network.matrix()), dict(enumerate(network.nodes)))
        self.by_modularity, self.gamma, self.least_attributes = by_modularity, Fraction(str(gamma)), least_attributes
        entries, names = network.attributes.matrix.tocoo(), network.attributes.names
        self.values = {name: {} for name in names}
        for person, attribute, value in zip(entries.row, entries.col.tolist(), entries.data, strict=True):
            self.values[names[attribute]][network.nodes[person]] = value
        self.width = width * np.std(list(self.values["age"].values()))
        self.options = {"gamma": gamma, "min_attributes": least_attributes, "width": width, "threshold": 0, "b": 1.5}

    def cluster(self, people):
        """Its quality and attributes, or None."""
        agreed = [
            name
            for name, values in self.values.items()
            if all(person in values for person in people) and np.ptp([values[p] for p in people]) <= self.width
        ]
        if len(agreed) < self.least_attributes or not nx.is_connected(inside := self.graph.subgraph(people)):
            return None
        if min(degree for _, degree in inside.degree) < math.ceil(self.gamma * (len(people) - 1)):
            return None
        cohesion = nx.density(inside)
        if self.by_modularity:
            total, volume = self.graph.size("weight"), nx.volume(self.graph, people, "weight")
            cohesion = inside.size("weight") / total - (volume / 2 / total) ** 2
        return (cohesion * len(people) ** 1.5 * len(agreed), agreed) if cohesion > 0 else None

    def best(self):
        subsets = (people for size in range(3, 11) for people in itertools.combinations(sorted(self.graph), size))
        clusters = [(people, *cluster) for people in subsets if (cluster := self.cluster(people))]
        kept = {}
        for people, _, agreed in sorted(clusters, key=lambda c: (-round(c[1], 9), -len(c[0]), c[0])):
            if not any(
                2 * len(other & set(people)) >= len(people) and 2 * len(set(its) & set(agreed)) >= len(agreed)
                for other, its in kept.items()
            ):
                kept[frozenset(people)] = agreed
        return kept


@pytest.mark.parametrize("method", ["gamer", "gamer-modularity"])
@pytest.mark.parametrize("seed", range(12))
def test_the_exact_search_equals_brute_force(method, seed):
    network = random_attributed(seed, 10, density=0.45, weighted=seed % 2)
    definition = Definition(network, method != "gamer", (0.3, 0.5, 0.7)[seed % 3], 1 + (seed % 4 == 0))
    found = detect(network, method, size=(3, 10), **definition.options)
    assert found.choices["search"] == "exact"
    assert dict(zip(map(frozenset, found), found.per_community["attributes"], strict=True)) == definition.best()


@pytest.mark.parametrize("method", ["gamer", "gamer-modularity"])
@pytest.mark.parametrize("seed", range(4))
def test_every_greedy_cluster_is_a_twofold_cluster(method, seed):
    network = random_attributed(seed, 80, density=0.15, weighted=seed % 2)
    definition = Definition(network, method != "gamer", 0.5, 1 + seed // 2)
    found = detect(network, method, size=(4, 6), search="greedy", **definition.options)
    assert len(found) > 3
    for people, quality, agreed in zip(found, *map(found.per_community.get, ("quality", "attributes")), strict=True):
        assert 4 <= len(people) <= 6
        assert definition.cluster(people) == (pytest.approx(quality), agreed)


@pytest.mark.parametrize("method", ["gamer", "gamer-modularity"])
@pytest.mark.parametrize(("search", "people", "size"), [("exact", 40, 7), ("greedy", 40, 7), ("auto", 1500, 20)])
def test_planted_clusters_are_found_with_their_attributes(method, search, people, size):
    random = np.random.default_rng(1)
    planted = {frozenset(range(start, start + size)): [f"a{start}", f"b{start}"] for start in (0, size - 1, 3 * size)}
    links = [pair for group in planted for pair in clique(group) if random.random() < 0.85]
    held = {node: [f"noise{random.integers(12)}"] for node in range(people)}
    for group, tags in planted.items():
        for node in [*group, random.integers(people)]:
            held[node] += tags
    network = network_of(links + random.integers(people, size=(people, 2)).tolist(), range(people))
    found = detect(with_attributes(network, held), method, search=search, min_attributes=2)
    assert dict(zip(map(frozenset, found), found.per_community["attributes"], strict=True)) == planted
    assert found.choices["search"] == search.replace("auto", "greedy")


def test_the_greedy_search_goes_on_where_its_room_ran_out(monkeypatch):
    network = random_attributed(0, 60, 0.2)
    at_once = detect(network, "gamer", search="greedy", threshold=0)
    monkeypatch.setattr(twofold_search, "_LISTED_AT_ONCE", 0)
    one_by_one = detect(network, "gamer", search="greedy", threshold=0)
    assert len(at_once) > 5
    assert (list(one_by_one), one_by_one.per_community) == (list(at_once), at_once.per_community)


def test_attributes_that_do_not_follow_the_links_are_dropped():
    held = {node: ["everyone", f"parity{node % 2}", "chess" if node < 5 else "golf"] for node in range(10)}
    assert detect(with_attributes(two_clubs(), held), "gamer").choices["attributes"] == ["chess", "golf"]


def test_a_hub_keeps_its_closest_circle_and_is_too_much_for_the_exact_search():
    network = network_of([*((0, leaf) for leaf in range(1, 3000)), *clique(range(2000, 2006))])
    network = with_attributes(network, dict.fromkeys(range(3000), "a"))
    assert as_sets(detect(network, "gamer", threshold=0, gamma=0.8)) == {frozenset([0, *range(2000, 2006)])}
    with pytest.raises(OptionError, match="search=greedy"):
        detect(network, "gamer", threshold=0, search="exact")
