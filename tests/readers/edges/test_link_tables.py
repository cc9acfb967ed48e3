import csv

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie
from coterie.core.edge_list import merged
from coterie.readers import limits
from coterie.readers.edges import link_tables, missing_ends
from coterie.writers.tables import write_table
from tests.readers.table_files import links_in, refusal, workbook, written

PLAIN, WEIGHTED = ["a-b", "b-c"], ["a-b:1.5", "b-c:2"]
CHAIN = " / ".join(
    f"{first},{second}" for first, second in zip("abcdefghijklmnopqrstuvwxy", "bcdefghijklmnopqrstuvwxyz", strict=True)
)


@pytest.mark.parametrize(
    ("content", "nodes"),
    [
        ("9007199254740992,9007199254740993", ["9007199254740992", "9007199254740993"]),
        ("007,7 / 7,07", ["007", "07", "7"]),
        ("NA,null / null,nan", ["NA", "nan", "null"]),
        ("ann,#ai / #ai,bob", ["#ai", "ann", "bob"]),
        ("#ai,bob / ann,#ai", ["#ai", "ann", "bob"]),
        ("#ai #ml / #ml #nlp", ["#ai", "#ml", "#nlp"]),
        ("\ufeffSource,Target / a,b", ["a", "b"]),
        ('" José ",Zoë\xa0 / José,Zoë', ["José", "Zoë"]),
        ('"Lee, Ann",Bob Roy / Bob Roy,"O""Neil"', ["Bob Roy", "Lee, Ann", 'O"Neil']),
        ("Lee, Ann\tRoy, Bob", ["Lee, Ann", "Roy, Bob"]),
        ("source,target / '=1+1,'tis", ["'tis", "=1+1"]),
        ("source,target / 1,2.0 / 2,3.0", ["1", "2", "3"]),
        ("user1,user2 / user3,user4", ["user1", "user2", "user3", "user4"]),
        ("a,b,0 / b,c,0", ["a", "b", "c"]),
        ("source,target", []),
    ],
)
def test_ids_are_text(tmp_path, content, nodes):
    assert coterie.read(written(tmp_path, content)).nodes == nodes


@pytest.mark.parametrize(
    ("content", "links"),
    [
        ("a,b / b,c", PLAIN),
        (b"a,b\r\nb,c", PLAIN),
        (b"a,b\rb,c\r", PLAIN),
        ("a|b / b|c", PLAIN),
        ("a -> b / b -> c", PLAIN),
        (" a   b / b \t c ", PLAIN),
        ("a, b,, / b, c,,", PLAIN),
        ("TO,id,From / b,1,a / c,2,b", PLAIN),
        ("followee_id;follower_id / b;a / c;b", PLAIN),
        ("Vertex 1,Vertex 2 / a,b / b,c", PLAIN),
        ("My network,, / ,, / source,target, / a,b, / ,, /  / b,c,", PLAIN),
        ("My network /  / a,b / b,c", PLAIN),
        ("Exported on,1 May /  / source,target / a,b / b,c", PLAIN),
        ("sep=; / source;target / a;b / b;c", PLAIN),
        ("# Directed graph, saved today / # FromNodeId\tToNodeId / a\tb / # more / b\tc", PLAIN),
        ("#made by a script / source,target / a,b / b,c", PLAIN),
        ("# source,target / a,b / b,c", PLAIN),
        ("source,target / a,b / source,target / b,c", PLAIN),
        (",who,whom / 0,a,b / 1,b,c", PLAIN),
        (",0,1 / 0,a,b / 1,b,c", PLAIN),
        ("0,1 / a,b / b,c", PLAIN),
        ('"","from","to" / "1","a","b" / "2","b","c"', PLAIN),
        ('"from" "to" / "1" "a" "b" / "2" "b" "c"', PLAIN),
        ('"V1" "V2" / "1" "a" "b" / "2" "b" "c"', PLAIN),
        ("source,target,year / a,b,3 / b,c,4", PLAIN),
        ("a,b,3,9 / b,c,4,9", PLAIN),
        ("a,b,friend / b,c,foe", PLAIN),
        ("a b 1600000000 / b c 1600000500", PLAIN),
        ("a,b,2021-03-04 / b,c,2021-03-05", PLAIN),
        ("a,b,1.5 / b,c,2", WEIGHTED),
        ("source;target;weight / a;b;1,5 / b;c;2", WEIGHTED),
        ("a;b;1,5 / b;c;2,0", WEIGHTED),
        ("a b 1,5 / b c 2,0", WEIGHTED),
        ('Weight,Source,Target / "1,5",a,b / 2,b,c', WEIGHTED),
        ("source,target,weight / a,b,1 / b,a,.5 / source,target,weight / b,c,2e0", WEIGHTED),
        ("% sym posweighted / % 2 3 3 / a b  1.5 1600000000 / b c 2 1600000001", WEIGHTED),
        ("a b {'weight': 1.5, 'kind': 'x y'} / b c {'weight': np.float64(2.0)}", WEIGHTED),
        (",a,b,c / a,0,1.5,0 / b,1.5,0,2 / c,0,2,0", WEIGHTED),
        ("a,b,0 / b,c,0", []),
        ('a,b,"1,250" / b,c,0.5', ["a-b:1250", "b-c:0.5"]),
        ("a;b;1.250 / b;c;0,5", ["a-b:1250", "b-c:0.5"]),
        ("a;b;1\xa0250 / b;c;0.5", ["a-b:1250", "b-c:0.5"]),
        ("who,whom / 1,2 / 2,3", ["1-2", "2-3"]),
        ("% bip unweighted / 1 1 / 2 1", ["left-1-right-1", "left-2-right-1"]),
    ],
)
def test_tables_as_people_save_them(tmp_path, content, links):
    assert links_in(written(tmp_path, content)) == links


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b / c,", ["line 2", "missing"]),
        ("a,b / c", ["line 2", "missing"]),
        ('source,target,note / a,b,"x\ny" /  / ,c,z', ["line 5", "missing"]),
        ("source,target / a,b / Lee, Ann,b", ["line 3", "quotes"]),
        ('a,b / "c,d / e,f', ["line 2", "never closed"]),
        ('a,b / "c"c,d', ["line 2", "closing quote"]),
        *((f"a,b,1 / b,c,{value}", ["line 2", repr(value)]) for value in ("-2", "nan", "inf", "heavy")),
        ("a,b,nan / b,c,1", ["line 1", "'nan'"]),
        ("source,target,weight / a,b, / b,c,1", ["line 2", "unweighted=True"]),
        ('source,target,weight / a,b,2 / b,c,"1,234"', ["line 3", "thousands"]),
        ("source;target;weight / a;b;2 / b;c;1.234", ["line 3", "thousands"]),
        ("source,target / 5,6 / 1.23457E+17,5", ["line 3", "1.23457E+17", "rounded"]),
        ("source,target / ann,#NAME?", ["line 2", "#NAME?", "spreadsheet"]),
        ("source,weight / a,1", ["two ends"]),
        ("source;target;weight / a;b;1,5 / b;c;2.5", ["line 3", "decimal mark"]),
        ("0,1,1 / 1,0,0 / 1,0,0", ["adjacency matrix"]),
        ("a,b,c / 0,1,1 / 1,0,0 / 1,0,0", ["adjacency matrix"]),
        ('{"nodes": [1, 2], "edges": [[1, 2]]}', ["JSON"]),
        ("(1, 2) / (2, 3)", ["Python"]),
        ("digraph g { / a -> b / }", ["DOT"]),
        ("<!DOCTYPE html> / <p>Sign in</p>", ["web page"]),
        ("a / b", ["line 1", "one column"]),
        (b"", ["empty"]),
        (b"a,b\nJos\xe9,b\n", ["line 2", "encoding="]),
        ("a,b\n".encode("utf-16"), ["encoding="]),
        ("a,b\n".encode("utf-16-le"), ["encoding="]),
        ("node,community / a,1", ["not links"]),
    ],
)
def test_faults_name_the_file_the_line_and_the_cause(tmp_path, content, words):
    message = refusal(coterie.read, written(tmp_path, content))
    assert all(word in message for word in ["edges.csv", *words]), message


@pytest.mark.parametrize(
    ("content", "options", "links"),
    [
        ("x,y,z,n / 9,a,b,3", {"source": "Y", "target": "z", "weight": "n"}, ["a-b:3"]),
        ("9,a,b,1600000000", {"source": 2, "target": "3", "weight": 4}, ["a-b:1.6e+09"]),
        ("who,whom / a,b", {"header": True}, ["a-b"]),
        ("from,to / a,b", {"header": False}, ["a-b", "from-to"]),
        ("a,b,-1", {"unweighted": True}, ["a-b"]),
        ("a,b / b,a / b,c", {"count_repeats": True}, ["a-b:2", "b-c:1"]),
        ("to,from / a,b", {"links": "directed"}, ["b-a"]),
        ("a,b / b,a / b,c", {"links": "mutual"}, ["a-b"]),
        ("Source,Target,Type / a,b,Undirected / b,c,Directed", {"links": "mutual"}, ["a-b"]),
        ("# Undirected graph / a b", {"links": "mutual"}, ["a-b"]),
        (b"Jos\xe9,b", {"encoding": "cp1252"}, ["José-b"]),
        ("source\ttarget\r\nJosé\tb\r\n".encode("utf-16"), {"encoding": "utf-16"}, ["José-b"]),
    ],
)
def test_options_settle_what_the_file_leaves_open(tmp_path, content, options, links):
    assert links_in(written(tmp_path, content), **options) == links


def test_an_unknown_column_lists_the_known(tmp_path):
    assert "'source', 'target'" in refusal(coterie.read, written(tmp_path, "source,target / a,b"), weight="n")


def test_unknown_names_head_a_long_file_unless_one_recurs(tmp_path):
    network = coterie.read(written(tmp_path, f"fan,idol / {CHAIN}"))
    assert (network.node_count, network.edge_count) == (26, 25)
    assert "Links run from 'fan' to 'idol'." in network.notes
    assert coterie.read(written(tmp_path, f"fan,idol / {CHAIN} / a,idol")).node_count == 28
    assert coterie.read(written(tmp_path, f"fan,idol / {CHAIN}"), header=False).node_count == 28


def test_the_summary_counts_repeats_and_loops_and_says_what_was_chosen(tmp_path):
    network = coterie.read(written(tmp_path, "1,2,2001 / 1,2,2002 / 1,1,2003"))
    assert (network.counts["repeated_links"], network.counts["self_loops"]) == (1, 1)
    assert network.notes[0] == "No header; links run from column 1 to column 2; not used: column 3."
    assert "weight=3" in network.notes[1]


@pytest.mark.parametrize(
    "save",
    [
        nx.write_edgelist,
        nx.write_weighted_edgelist,
        lambda graph, path: nx.write_edgelist(graph, path, delimiter=","),
        lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path),
        lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path, sep=";", decimal=",", index=False),
        lambda graph, path: nx.to_pandas_edgelist(graph).to_csv(path, header=False, index=False),
        lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
    ],
)
def test_what_networkx_and_pandas_write(tmp_path, save):
    graph = nx.karate_club_graph()
    save(graph, tmp_path / "karate.txt")
    assert coterie.read(tmp_path / "karate.txt").fingerprint == coterie.read(graph).fingerprint


def test_a_matrix_too_wide_to_see_whole_at_a_glance(tmp_path):
    graph = nx.cycle_graph(600, nx.DiGraph)
    nx.to_pandas_adjacency(graph, dtype=int).to_csv(tmp_path / "matrix.csv")
    found, expected = (coterie.read(given, links="directed") for given in (tmp_path / "matrix.csv", graph))
    assert found.fingerprint == expected.fingerprint


def test_any_number_of_comments(tmp_path):
    assert links_in(written(tmp_path, "# note / " * 20_000 + "a b / b c")) == PLAIN


def test_parquet_columns_of_any_type_are_one_set_of_ids(tmp_path):
    frame = pl.DataFrame({"target": [12.0, 123456789.0], "source": [123456789, 7], "weight": [2, 3]})
    frame.write_parquet(tmp_path / "edges[1].parquet")
    assert links_in(tmp_path / "edges[1].parquet") == ["12-123456789:2", "123456789-7:3"]
    frame.with_columns(source=pl.Series([1, None])).write_parquet(tmp_path / "gap.parquet")
    assert "row 2" in refusal(coterie.read, tmp_path / "gap.parquet")


def test_a_workbook_keeps_numbers_whole_and_finds_its_sheet(tmp_path):
    rows = [["Links"], [], ["source", "target"], [12, "123456789012345678"], [12, 7]]
    path = workbook(tmp_path / "net.xlsx", About=[["read me", "first"]], Data=rows)
    assert links_in(path) == ["12-123456789012345678", "12-7"]


@pytest.mark.parametrize("rounded", [1.23457e17, "1.23457E+17", 1234567890123450])
def test_ids_that_a_workbook_has_rounded_are_refused(tmp_path, rounded):
    message = refusal(coterie.read, workbook(tmp_path / "net.xlsx", Data=[[], ["from", "to"], [1, 2], [rounded, 2]]))
    assert "row 4" in message and "rounded" in message


def test_a_workbook_with_sheets_of_edges_and_nodes(tmp_path):
    nodes = [["Id", "Label", "party"], ["a", "Ann", "D"], ["z", "Zed", "R"]]
    network = coterie.read(workbook(tmp_path / "net.xlsx", Nodes=nodes, Edges=[["Source", "Target"], ["a", "b"]]))
    assert network.people.shown().to_list() == ["Ann", "b", "Zed"]
    assert network.attributes.names.to_list() == ["party=D", "party=R"]


def test_a_long_file_equals_the_same_rows_from_pandas_in_any_format(tmp_path):
    rng = np.random.default_rng(0)
    ends = {end: rng.integers(0, 20_000, 140_000) * 10**12 for end in ("source", "target")}
    frame = pl.DataFrame({**ends, "weight": rng.integers(1, 5, 140_000)})
    frame.write_csv(tmp_path / "edges.csv", line_terminator="\r\n")
    frame.write_parquet(tmp_path / "edges.parquet")
    expected = coterie.read(pd.DataFrame(frame.to_dict(as_series=False))).fingerprint
    assert {coterie.read(tmp_path / name).fingerprint for name in ("edges.csv", "edges.parquet")} == {expected}
    with (tmp_path / "edges.csv").open("a") as file:
        file.write("1,,1\n")
    assert "line 140002" in refusal(coterie.read, tmp_path / "edges.csv")


def test_a_network_that_cannot_fit_is_refused_from_its_first_rows(tmp_path, monkeypatch):
    path = written(tmp_path, "source,target\n" + "100,200\n" * 600_000 + "broken")
    monkeypatch.setattr("coterie.readers.edges.link_tables._SLOW_FILE", 100_000)
    monkeypatch.setattr(limits, "BYTES_PER_EDGE", 10_000)
    monkeypatch.setattr(limits, "free_memory", lambda: 2**30)
    assert "needs about 5.6 GiB of memory, and 1.0 GiB is free" in refusal(coterie.read, path)


IDS = st.text(min_size=1, max_size=20).filter(lambda text: text == text.strip() and "\x1c" not in text)
IDS = IDS.filter(lambda text: text not in missing_ends._NOBODY)


@given(st.lists(IDS, min_size=2, max_size=6, unique=True), st.sampled_from(["csv", "tsv", "csv.gz", "parquet"]))
def test_any_ids_survive_our_writer(tmp_path, ids, extension):
    write_table(pl.DataFrame({"source": ids[:-1], "target": ids[1:]}), tmp_path / f"edges.{extension}")
    assert set(coterie.read(tmp_path / f"edges.{extension}").nodes) == set(ids)


def test_public_tables_give_their_counts(data):
    with (data / "formats" / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    tables = [row for row in rows if row["file"].endswith((".csv", ".xlsx", ".txt", ".konect", "_adjacency"))]
    assert len(tables) == 6
    for row in tables:
        network = coterie.read(data / row["file"])
        merged = sum(network.counts[kind] for kind in ("self_loops", "repeated_links", "two_way_links"))
        found = network.node_count, network.edge_count + merged, network.edge_count
        assert found == tuple(int(row[key]) for key in ("nodes", "edges_listed", "distinct_undirected_edges")), row
        assert row["directed"] == "n/a" or (network.two_way is not None) == (row["directed"] == "yes"), row


def test_many_files_are_joined_as_they_are_read(tmp_path, monkeypatch):
    random = np.random.default_rng(0)
    for part in range(12):
        ends = {end: random.integers(40, size=30) for end in ("source", "target")}
        pl.DataFrame({**ends, "weight": random.integers(1, 9, 30)}).write_csv(tmp_path / f"part{part:02}.csv")
    at_once, held = coterie.read(tmp_path / "part*.csv", links="directed"), []
    monkeypatch.setattr(link_tables, "_FEW_PEOPLE", 0)
    monkeypatch.setattr(link_tables, "merged", lambda parts: held.append(len(parts)) or merged(parts))
    as_read = coterie.read(tmp_path / "part*.csv", links="directed")
    assert (as_read.fingerprint, as_read.notes) == (at_once.fingerprint, at_once.notes)
    assert max(held) < 6
    (tmp_path / "part99.csv").write_text("source,target\n1,2\n")
    with pytest.raises(coterie.InputError, match=r"part00.csv has weights and .*part99.csv has none"):
        coterie.read(tmp_path / "part*.csv")
