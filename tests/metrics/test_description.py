import json

import networkx as nx
import numpy as np
import pytest

import coterie
from coterie.metrics.description import describe_network
from coterie.metrics.social_attributes import attribute_nodes, power_law
from tests.attributed import random_attributed, two_clubs, with_attributes
from tests.support import command, network_of


@pytest.mark.parametrize("links", ["any", "directed"])
def test_the_links_figures_equal_networkxs(links):
    directed = nx.gnp_random_graph(40, 0.06, seed=1, directed=True)
    directed.add_nodes_from([40, 41])
    graph = directed.to_undirected()
    found = describe_network(network_of(list(directed.edges), list(directed), links=links))
    assert found["reciprocity"] == pytest.approx(nx.reciprocity(directed))
    assert found["density"] == pytest.approx(nx.density(directed if links == "directed" else graph))
    assert found["clustering"] == pytest.approx(nx.average_clustering(graph))
    assert found["transitivity"] == pytest.approx(nx.transitivity(graph))
    assert found["components"] == nx.number_connected_components(graph)
    assert found["isolated"] == nx.number_of_isolates(graph)
    assert found["degree"]["distribution"] == [[d, n] for d, n in enumerate(nx.degree_histogram(graph)) if n]


@pytest.mark.parametrize("seed", range(4))
def test_attribute_distance_and_clustering_follow_their_definitions(seed):
    graph, random = nx.gnm_random_graph(40, 42, seed=seed), np.random.default_rng(seed)
    holders = {f"tag{tag}": set(random.choice(40, 3).tolist()) for tag in range(15)}
    held = {node: [tag for tag in holders if node in holders[tag]] for node in graph}
    found = describe_network(with_attributes(network_of(list(graph.edges), list(graph)), held))

    steps = dict(nx.all_pairs_shortest_path_length(graph))
    pairs = ((holders[first], holders[second]) for first in holders for second in holders if first != second)
    distances = [1 + min(steps[a].get(b, np.inf) for a in first for b in second) for first, second in pairs]
    distances = [distance for distance in distances if distance < np.inf]
    assert found["attributes"]["distance"] == pytest.approx(np.mean(distances))
    assert found["attributes"]["diameter"] == max(distances)
    for tag, clustering in found.per_attribute.select("attribute", "clustering").rows():
        assert clustering == pytest.approx(nx.density(graph.subgraph(holders[tag])))


def test_reciprocity_by_shared_attributes():
    network = network_of([(1, 2), (2, 1), (1, 3), (3, 4), (2, 4), (4, 2)], links="directed")
    found = describe_network(with_attributes(network, {1: "ab", 2: "ab", 3: "c"}))
    assert found["attributes"]["reciprocity_by_shared"] == [
        {"shared": 0, "pairs": 3, "reciprocity": 0.5},
        {"shared": 2, "pairs": 1, "reciprocity": 1.0},
    ]


def test_the_ranking_puts_clubs_above_a_constant_and_a_scattered_attribute():
    held = {
        node: ["everyone", "chess" if node < 5 else "golf", *["scattered"] * (node in (0, 9))] for node in range(10)
    }
    ranking = describe_network(with_attributes(two_clubs(), held)).per_attribute
    assert ranking["attribute"].to_list() == ["chess", "golf", "everyone", "scattered"]
    assert ranking["lift"][2] == pytest.approx(1)


def test_numbers_are_binned_by_quantile_and_the_unknown_share_nothing():
    network = network_of([(0, 1)], range(12))
    held = {node: {"age": node - 3.0, "flag": 0.0} for node in range(10)}
    nodes = attribute_nodes(with_attributes(network, held, ["age", "flag"]).attributes)
    assert nodes.names.to_list() == ["age=-3..-2", "age=-1..0", "age=1..2", "age=3..4", "age=5..6", "flag=0"]
    assert nodes.degrees.tolist() == [2, 2, 2, 2, 2, 10]


def test_an_exact_power_law_is_fitted_exactly():
    assert power_law(np.repeat([0, 1, 2, 4, 8], [7, 64, 16, 4, 1])) == pytest.approx((2, 0, 1))
    assert power_law(np.array([3, 3, 4])) is None


@pytest.mark.parametrize("people", [1, 2, 12])
def test_the_description_is_json_even_of_next_to_nothing(people):
    found = coterie.describe(random_attributed(2, people, density=0))
    assert json.loads(json.dumps(found, allow_nan=False))["nodes"] == people


def test_the_command_shows_tables_or_json(tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\na,b\nb,a\nb,c\n")
    (tmp_path / "attributes.csv").write_text("node,attribute\na,[red]#x\nb,[red]#x\n")
    assert "[red]#x" in command("describe", tmp_path).stdout
    assert json.loads(command("describe", tmp_path, "--json").stdout)["reciprocity"] == pytest.approx(2 / 3)
