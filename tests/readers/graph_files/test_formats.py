"""What is particular to each graph format."""

import polars as pl
import pytest

import coterie
from coterie import InputError
from tests.readers.graph_samples import SAMPLES, links, saved


@pytest.fixture
def read(tmp_path):
    return lambda extension, text, **options: coterie.read(saved(tmp_path, extension, text), **options)


@pytest.mark.parametrize("root", ["graphml", "gexf"])
def test_entities_are_refused(read, tmp_path, root):
    (private := tmp_path / "private.txt").write_text("hidden")
    nested = "".join(f'<!ENTITY e{depth + 1} "{f"&e{depth};" * 10}">' for depth in range(9))
    for declared in (f'<!ENTITY e9 SYSTEM "{private.as_uri()}">', f'<!ENTITY e0 "ha">{nested}'):
        with pytest.raises(InputError, match=r"line 1: .*never fetched or expanded"):
            read(root, f'<!DOCTYPE {root} [{declared}]><{root}><graph><node id="a">&e9;</node></graph></{root}>')


@pytest.mark.parametrize(
    ("extension", "text", "message"),
    [
        ("graphml", "<graphml>" + "<a>" * 300, "nested past the limit"),
        ("graphml", "<graphml><graph/>\n<graph/></graphml>", "line 2: a second graph"),
        ("graphml", "<graphml><graph><hyperedge/></graph></graphml>", "hyperedge"),
        ("graphml", '<graphml><graph><edge source="a"/></graph></graphml>', "no 'target'"),
        ("graphml", SAMPLES["graphml"].replace('key="d2"', 'key="weight"'), "no <key> declares 'weight'"),
        ("graphml", SAMPLES["graphml"][:-20], "not sound XML"),
        ("graphml", "<html></html>", "not <graphml>"),
        ("gexf", '<?xml version="1.0" encoding="none"?><gexf/>', "encoding="),
        ("gexf", '<gexf><graph><node id=" "/></graph></gexf>', "id is empty"),
        ("gml", "graph [ " + "a [ " * 100_000, "line 1"),
        ("gml", "graph [ node [ id 1 ]\nedge [ source 1 ] ]", "line 2: an edge needs a source and a target"),
        ("gml", "graph [\nnode [ id 1 town New York ] ]", "line 2: .town New York.* is not a key with"),
        ("gml", 'graph [ node [ id 1 label "open ] ]', "is not a key with"),
        ("gml", "graph [ ]\n]", "line 2"),
        ("gml", "graph [\nedge [ source 1 target 2 weight -1 ] ]", "line 2: the weight .-1"),
        ("gml", 'graph [ node [ label "a" ] ]', "node 1 .* has no id"),
        ("gml", SAMPLES["gml"][:-3], "line"),
        ("gml", SAMPLES["gml"] * 2, "second graph"),
        ("net", "*Vertices 4000000000\n", "past the limit"),
        ("net", "*Vertices 2\n\n*Arcs\n1 2\n*Edges\n1 3\n", "line 6: .3. is not a vertex"),
        ("net", "1 2\n", r"\*Vertices"),
        ("net", "*Vertices 2\n*Egdes\n1 2\n", "line 2.*egdes"),
        ("gdf", "a,b\n", "nodedef>"),
        ("gdf", "", "empty"),
        ("gdf", SAMPLES["gdf"].replace("false", "FALSCH"), "line 8: .*FALSCH"),
        ("gdf", "nodedef>name,label\na,Portland, OR\n", "line 2: 3 cells under 2"),
        ("gdf", "nodedef>name,label\na,'open\n", "line 2: a quote is never closed"),
        ("mtx", "%%MatrixMarket matrix coordinate real general\n4000000000 4000000000 1\n1 1 1\n", "past the limit"),
        ("mtx", "%%MatrixMarket matrix coordinate real general\n9 9 100000\n1 1 1\n", "declares 100,000"),
        ("mtx", "%%MatrixMarket matrix coordinate real general\n2 3 1\n1 1 1\n", "2 by 3"),
        ("mtx", SAMPLES["mtx"].replace("2.5", "2,5"), "line 4: '1 2 2,5'"),
        ("mtx", SAMPLES["mtx"][:-6], "Truncated"),
        ("mtx", SAMPLES["mtx"].replace("2.5", "2.500.000"), "line 4"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_their_cause(read, extension, text, message):
    with pytest.raises(InputError, match=message):
        read(extension, text)


def test_an_endless_tag_is_refused(read, monkeypatch):
    monkeypatch.setattr("coterie.readers.limits.LONGEST_LINE", 4 << 20)
    with pytest.raises(InputError, match="tag is longer than the limit"):
        read("gexf", '<gexf><node id="' + "a" * (3 << 20))


def test_graphml_groups_defaults_and_yed_labels(read):
    network = read(
        "graphml",
        """<g:graphml xmlns:g="g" xmlns:y="y">
        <g:key id="w" for="all" attr.name="calls"><g:default>3</g:default></g:key>
        <g:key id="look" for="node" yfiles.type="nodegraphics"/>
        <g:graph edgedefault="undirected"><g:edge source="n0::a" target="unlisted"/>
        <g:node id="n0"><g:graph><g:node id="n0::a"><g:data key="look"><y:NodeLabel>Ann</y:NodeLabel></g:data></g:node>
        </g:graph></g:node></g:graph></g:graphml>""",
        weight="calls",
    )
    assert links(network) == {("n0::a", "unlisted"): 3}
    assert network.people.shown().to_list() == ["n0", "Ann", "unlisted"]
    assert "1 node named only by links kept." in network.notes


def test_gexf_versions_give_the_same_graph(read):
    older = SAMPLES["gexf"].replace("gexf.net/1.3", "www.gexf.net/1.2draft").replace('"1.3"', '"1.2"')
    assert read("gexf", older).fingerprint == read("gexf", SAMPLES["gexf"]).fingerprint


def test_gexf_lists_and_weights_over_time(read):
    network = read(
        "gexf",
        """<gexf><graph><attributes class="node"><attribute id="t" title="tags" type="liststring"/></attributes>
        <attributes class="edge" mode="dynamic"><attribute id="w" title="Weight" type="float"/></attributes>
        <node id="a"><attvalue for="t" value="#x|#y"/></node>
        <node id="b"><attvalue for="t" value='[#y, "p, q"]'/></node>
        <edge source="a" target="b"><attvalue for="w" value="2" start="1"/><attvalue for="w" value="3" start="2"/>
        </edge></graph></gexf>""",
    )
    assert links(network) == {("a", "b"): 5}
    assert network.attributes.names.to_list() == ["#x", "#y", "tags=p, q"]


def test_gml_keeps_long_and_quoted_ids_and_repeated_edges(read):
    network = read(
        "gml",
        """graph [ node [ id 9007199254740993 label "id 5 # ]" source "web" ] node [ id "007" source "web" ]
        node [ id 9007199254740992 ] edge [ source "007" target 9007199254740993 value 2 ]
        edge [ source 9007199254740993 target "007" value 2 ] ]""",
    )
    assert network.people.shown().to_list() == ["007", "9007199254740992", "id 5 # ]"]
    assert links(network) == {("007", "9007199254740993"): 4}
    assert network.attributes.names.to_list() == ["source=web"]


def test_gml_may_give_its_direction_and_its_weights_late(read):
    edges = "edge [ source 1 target 2 value 5 ] edge [ source 2 target 3 weight 2 graphics [ weight 9 ] ]"
    network = read("gml", f"graph [ node [ id 1 ] node [ id 2 ] {edges} directed 1 ]", links="directed")
    assert network.to_frame().rows() == [("1", "2", 1), ("2", "3", 2)]
    assert network.matrix().nnz == 2
    assert "1 node named only by links kept." in network.notes


def test_pajek_projects_relations_lists_and_matrices(read):
    network = read(
        "paj",
        '*Partition first\n*Vertices 3\n1\n1\n2\n\n*Network ties\n*Vertices 3\n1 "a" [1-*]\n2 "b"\n3 "c"\n'
        '*Arcs :1 "likes"\n1 2 2 [1-3]\n*Arcslist\n2 1 3\n*Vector age\n*Vertices 3\n5\n6\n7\n',
        links="directed",
    )
    assert links(network) == {("a", "b"): 2, ("b", "a"): 1, ("b", "c"): 1}
    assert "2 sections beside the first network not read." in network.notes
    assert links(read("net", "*Vertices 2\n*Matrix\n0 3\n0 0\n", links="directed")) == {("1", "2"): 3}


def test_matrix_market_never_rounds_a_weight(read):
    assert links(read("mtx", SAMPLES["mtx"].replace("real", "integer")))["1", "2"] == 2.5


def test_positions_and_colours_are_not_attributes(read):
    network = read("gdf", "nodedef>name,x DOUBLE,y DOUBLE,color,class\na,1,2,'1,2,3',blog\n")
    assert network.attributes.names.to_list() == ["class=blog"]


@pytest.fixture
def egos(tmp_path):
    files = {"9.edges": "1 2\n", "9.feat": "1 1 0\n2 0 1\n3 1 1\n", "9.egofeat": "0 1\n", "9.circles": "pals\t1\t3\n"}
    files |= {"9.featnames": "0 #tea\n1 school;a b\n", "8.edges": "1 2\n2 9\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_an_ego_folder(egos):
    network = coterie.read(egos, links="directed")
    assert {"".join(pair) for pair in links(network)} == {"12", "29", "91", "92", "93", "81", "82", "89"}
    assert network.attributes.names.to_list() == ["#tea", "school;a b"]
    assert network.attributes.matrix.toarray().tolist() == [[1, 0], [0, 1], [1, 1], [0, 0], [0, 1]]
    assert list(coterie.read_communities(egos)) == [{"1", "3"}]


@pytest.mark.parametrize(("name", "text"), [("9.feat", "1 1 0\n2 1\n"), ("9.edges", "1 2\n3\n")])
def test_a_damaged_ego_file_is_named(egos, name, text):
    (egos / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}, line 2"):
        coterie.read(egos)


@pytest.mark.parametrize(("name", "directed"), [("ego-facebook", False), ("ego-twitter", True)])
def test_public_egos_are_part_of_their_whole_network(data, name, directed):
    network = coterie.read(data / name / "raw-sample")
    assert (network.two_way is not None) == directed
    whole = pl.read_csv(next((data / name).glob("edges.csv*")), infer_schema=False)
    whole = pl.concat([whole, whole.select(source="target", target="source")])
    assert network.edge_count > 100
    assert network.to_frame().join(whole, on=["source", "target"], how="anti").is_empty()
