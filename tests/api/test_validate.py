import json

import networkx as nx
import polars as pl
import pytest

import coterie
from tests.support import TRIANGLES, TWO_TRIANGLES, in_process

RERUN_FIGURES = ("rewired_modularity", "held_out_share", "held_out_chance", "held_out_lift", "stability")


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    network, _ = coterie.generate(600, mixing=0.55, size=(4, 40), output=folder / "data")
    detected = in_process("detect", folder / "data", "--size", "4-30", "-o", folder / "groups.csv")
    (folder / "foreign.csv").write_text((folder / "groups.csv").read_text())
    return folder, network, coterie.detect(network, size=(4, 30)), detected.stderr


def test_one_result_has_the_same_verdicts_everywhere(planted):
    folder, network, found, summary = planted
    scores = coterie.score(network, found)
    expected = dict(scores.per_community.select("community", "verdict").rows())
    assert len(set(expected.values())) > 1
    assert f"{round(600 * scores['solid_coverage'])} people" in summary.splitlines()[-2]
    for given in ((network, found), (folder / "data", folder / "groups.csv"), (network, folder / "foreign.csv")):
        results = coterie.score(*given), coterie.themes(*given), coterie.validate(*given, runs=1)
        for table in (*(result.per_community for result in results), coterie.export(*given)):
            assert dict(table.select("community", "verdict").drop_nulls().rows()) == expected
    themes = coterie.themes(network, found).per_community.filter("themed", verdict="solid")
    assert coterie.themes(network, found)["solid_themed_coverage"] == themes["size"].sum() / 600


def test_the_command_reruns_the_recorded_method_whatever_the_threads(planted):
    folder, network, found, _ = planted
    outputs = "-o", folder / "verdicts.csv", "--people", folder / "people.csv"
    done = in_process("validate", folder / "data", folder / "groups.csv", "--json", "--threads", 1, *outputs)
    checked = coterie.validate(network, found, threads=3)
    assert json.loads(done.stdout) == checked
    assert checked["held_out_lift_high"] > checked["held_out_lift"] > checked["held_out_lift_low"] > 3
    assert checked["modularity"] > checked["rewired_modularity"] + 0.1
    assert checked["rewired_solid_coverage"] == 0
    assert pl.read_csv(folder / "verdicts.csv").columns == ["community", "size", "verdict", "stability"]
    people = pl.read_csv(folder / "people.csv", schema_overrides={"node": pl.String})
    assert people.select("node", "community").rows() == found.to_frame().select("node", "community").rows()
    assert people["confidence"].drop_nulls().is_between(0, 1).all()


def test_with_no_record_the_method_must_be_named(planted):
    folder, network, found, _ = planted
    done = in_process("validate", folder / "data", folder / "foreign.csv", "--json")
    assert "name one with --method" in done.stderr
    assert [json.loads(done.stdout)[name] for name in RERUN_FIGURES] == [None] * 5
    named = coterie.validate(network, folder / "foreign.csv", "flow", size="4-30", runs=3)
    assert named == coterie.validate(network, found, runs=3)
    assert named != coterie.validate(network, folder / "foreign.csv", "flow", runs=3)


@pytest.mark.parametrize("method", ["fused", "caa", "leiden"])
def test_other_methods_are_rerun(planted, method):
    network = planted[1]
    checked = coterie.validate(network, coterie.detect(network, method), runs=2)
    assert (checked["method"], checked["notes"]) == (method, [])
    assert checked["held_out_lift_low"] > 1


def test_noise_is_called_noise(tmp_path):
    nx.write_edgelist(nx.gnm_random_graph(800, 2000, seed=1), tmp_path / "noise.txt", data=False)
    assert "No community is solid" in in_process("detect", tmp_path / "noise.txt", "-o", tmp_path / "g.csv").stderr
    done = in_process("validate", tmp_path / "noise.txt", tmp_path / "g.csv")
    assert done.stderr.count("so nothing beyond chance") == 2
    assert "by chance" in done.stdout


@pytest.mark.parametrize(
    ("graph", "said", "null"),
    [
        (nx.complete_graph(12), "too small or too dense to rewire", "rewired_modularity"),
        (nx.star_graph(50), "too few for held-out figures", "held_out_lift"),
        (nx.Graph(TWO_TRIANGLES), "too few links to hide", "stability"),
        (nx.empty_graph(3), "too few links to hide", "modularity"),
    ],
)
def test_a_network_that_allows_no_reruns_gets_a_sentence_and_nulls(graph, said, null):
    checked = coterie.validate(graph, coterie.detect(graph))
    assert said in " ".join(checked["notes"])
    assert checked[null] is None
    json.dumps(checked, allow_nan=False)


def test_a_method_that_cannot_be_rerun_is_named_as_the_cause(planted):
    _, network, found, _ = planted
    checked = coterie.validate(network, coterie.consensus(network, [found, found]))
    assert "could not be rerun" in checked["notes"][0]
    assert checked["solid_coverage"] > 0.5


@pytest.mark.parametrize(
    "options", [{"runs": 0}, {"runs": 2.5}, {"seed": -1}, {"method": "magic"}, {"grow": 0.5}, {"size": "4-9"}]
)
def test_a_wrong_option_is_refused(options):
    with pytest.raises(coterie.OptionError):
        coterie.validate(TWO_TRIANGLES, TRIANGLES, **options)
