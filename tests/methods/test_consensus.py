import pytest

import coterie
from coterie import OptionError, detect
from coterie.metrics.structure import modularity
from tests.attributed import HALVES, TWO_CLIQUES, planted_links, two_clubs, with_words
from tests.support import as_sets, communities_of, network_of


def test_the_inputs_decide_what_the_links_leave_open():
    ring = network_of([(node, (node + 1) % 12) for node in range(12)])
    for shift in range(3):
        arcs = [{(start + step + shift) % 12 for step in range(4)} for start in (0, 4, 8)]
        found = coterie.consensus(ring, [arcs, arcs, [{0, 1}]])
        assert as_sets(found) == set(map(frozenset, arcs))


def test_votes_count_by_modularity_and_give_each_persons_agreement():
    network = network_of(TWO_CLIQUES)
    inputs = [communities_of(network, sets) for sets in (HALVES, [range(4), range(4, 10)], [[0, 9], [1, 8]])]
    found = detect(network, "consensus", inputs=inputs)
    right, wrong, _ = (modularity(network, given) for given in inputs)
    dissent = wrong / (right + wrong)
    assert as_sets(found) == HALVES
    assert [record["weight"] for record in found.choices["inputs"]] == pytest.approx([1 - dissent, dissent, 0])
    agreement = dict(found.to_frame().select("node", "agreement").rows())
    assert [agreement[node] for node in (9, 0, 4)] == pytest.approx([1, 1 - dissent / 4, 1 - dissent])


def test_the_default_is_the_four_schemes_and_no_worse_than_the_best():
    network = with_words(planted_links(2, 200, inside=0.05, across=0.002), 200)
    found = detect(network, "consensus")
    inputs = found.choices["inputs"]
    assert [record["method"] for record in inputs] == ["structure-kmeans", "attribute-kmeans", "blend", "gamer"]
    assert modularity(network, found) >= max(record["modularity"] for record in inputs) - 0.01
    assert found.sizes[0] > 150 >= detect(network, "consensus", size="4-150").sizes[0]


def test_many_poor_inputs_do_not_drag_the_result_below_the_best():
    network = network_of(TWO_CLIQUES)
    found = coterie.consensus(network, [HALVES, *[[range(6), range(6, 10)]] * 30])
    assert as_sets(found) == HALVES
    assert found.choices["floor"] > 0.1


def test_repeats_run_a_method_over_seeds():
    found = detect(planted_links(), "consensus", inputs="flow", repeats=3, seed=5)
    assert [record["seed"] for record in found.choices["inputs"]] == [5, 6, 7]
    assert not found.choices["read_attributes"]


def test_having_read_attributes_is_passed_on():
    network = two_clubs()
    first = detect(network, "consensus", inputs="flow,fused")
    assert coterie.consensus(network, [first, detect(network)]).choices["read_attributes"]


@pytest.mark.parametrize("inputs", ["", [], [3], "flow,nonsense", "consensus", 7])
def test_wrong_inputs_are_refused(inputs):
    with pytest.raises(OptionError):
        detect(two_clubs(), "consensus", inputs=inputs)
