from collections import Counter

import networkx as nx
import numpy as np
import pytest

import coterie
from coterie.core.csr import Graph, group_by, induced, strengths
from coterie.sharded.blocks import Block, Pulls, inner_links, pulls_in, shard_of_pieces
from coterie.sharded.cutting import shards_of
from coterie.sharded.parts import united
from coterie.sharded.votes import counted_votes, moved


@pytest.fixture(scope="module")
def graph():
    return coterie.read(nx.les_miserables_graph()).graph


def blocks_of(graph, *cuts):
    for first, last in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
        links = slice(graph.indptr[first], graph.indptr[last])
        yield Block(
            first, Graph(graph.indptr[first : last + 1] - links.start, graph.indices[links], graph.weights[links])
        )


def test_pulls_match_their_definition_however_the_blocks_are_cut(graph):
    random = np.random.default_rng(0)
    labels, full = random.integers(12, size=77, dtype=np.int32), random.random(12) < 0.5
    discounts = np.where(full, 0.25, 1)
    pulls = pulls_in(Block(0, graph), labels, full, discount=0.25, salt=5)
    for person, own in enumerate(labels):
        weights = Counter()
        for link in range(graph.indptr[person], graph.indptr[person + 1]):
            weights[labels[graph.indices[link]]] += graph.weights[link]
        assert pulls.own[person] == weights.pop(own, 0)
        assert pulls.weight[person] == weights[pulls.best[person]]
        best = max((weight * discounts[group] for group, weight in weights.items()), default=0)
        assert pulls.weight[person] * discounts[pulls.best[person]] == best
    cut = [pulls_in(block, labels, full, discount=0.25, salt=5).best for block in blocks_of(graph, 0, 30, 30, 77)]
    assert np.array_equal(np.concatenate(cut), pulls.best)


def test_a_shard_has_the_graph_among_its_people_and_none_has_those_who_rest(graph):
    starts, people = group_by(np.random.default_rng(0).choice([-1, 0, 1, 3], 77), 4)
    groups, places = np.arange(77, dtype=np.int32) // 3, np.full(77, -1, np.int32)
    places[people] = range(len(people))
    blocks = blocks_of(graph, 0, 9, 9, 77)
    pieces = [inner_links(block, groups, places, starts=starts, batches=np.array([0, 4]))[0] for block in blocks]
    for shard, rows in enumerate(zip(*pieces, strict=True)):
        own, (found, *sums) = people[starts[shard] : starts[shard + 1]], shard_of_pieces(rows)
        assert all(map(np.array_equal, (*found, *sums), (*induced(graph, own)[0], strengths(graph)[own], groups[own])))


def test_moves_keep_the_cap_and_two_loners_do_not_trade_places(monkeypatch):
    monkeypatch.setattr("coterie.sharded.votes.MOVING", 1)
    blocks = [(slice(5), Pulls(np.zeros(5), np.int32([1, 0, 1, 1, -1]), np.ones(5)))]
    groups = moved(np.arange(5, dtype=np.int32), np.ones(5, np.int32), blocks, 3, np.random.default_rng(0))
    assert groups.tolist() == [0, 0, 0, 1, 2]


def test_a_group_keeps_its_strongest_votes_and_is_torn_only_towards_another_run():
    groups, runs = np.int32([0, 0, 0, 0, 1, 2, 3]), np.int32([0, 0, 1, 2])
    pulls = Pulls(np.float64([2, 2, 2, 6, 0, 0, 0]), np.int32([1, 2, 2, 3, -1, -1, -1]), np.float64([2] * 4 + [0] * 3))
    votes = counted_votes(groups, np.int32([4, 1, 1, 1]), runs, [(slice(7), pulls)])
    assert [pair for pair in zip(*votes.pairs(), strict=True) if pair[1] >= 0] == [(0, 3, 2), (0, 2, 8)]
    assert (votes.inside.tolist(), votes.torn.tolist()) == ([12, 0, 0, 0], [4, 0, 4, 0])


def test_groups_that_vote_for_each_other_share_a_shard_within_its_load():
    groups = np.arange(9, dtype=np.int32)
    shard = shards_of((groups, (groups + 4) % 8, np.ones(9)), np.float64([3] * 8 + [0]), 6.0)
    assert sorted(shard[:4]) == [0, 1, 2, 3]
    assert shard[4:].tolist() == [*shard[:4], -1]


def test_whole_numbers_are_put_in_the_order_of_their_text():
    random = np.random.default_rng(0)
    numbers = np.concatenate(
        [random.integers(2**63 - 1, size=500) >> random.integers(63, size=500), 10 ** np.arange(19), [0, 2**63 - 1]]
    )
    everyone, (positions,) = united([numbers])
    assert everyone.tolist() == sorted(set(numbers.tolist()), key=str)
    assert np.array_equal(everyone[positions], numbers)
