# ruff: noqa: F811
import json
import logging
import os
import signal
import time
from contextlib import contextmanager

import networkx as nx
import numpy as np
import polars as pl
import pytest

import coterie
from coterie import InputError, progress
from coterie.cli.app import main
from coterie.cluster.stages import ClusterStages, WorkerMemory
from coterie.errors import OptionError
from coterie.readers import limits
from coterie.sharded import detection, pieces, search
from coterie.sharded.room import Room, check_caller
from tests.cluster_support import cluster, worker_pids  # noqa: F401

SIZE = (4, 20)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """A file of 16-digit ids, its rows, and its groups."""
    graph, path = nx.planted_partition_graph(60, 15, 0.7, 0.001, seed=1), tmp_path_factory.mktemp("planted") / "all.csv"
    ids = np.random.default_rng(0).integers(10**15, 10**16, len(graph))
    rows = pl.DataFrame(ids[np.array(graph.edges)], ["source", "target"])
    rows.write_csv(path)
    return path, rows, {frozenset(map(str, group)) for group in ids.reshape(-1, 15)}


@pytest.fixture(scope="module")
def found(cluster, planted):
    return coterie.detect(planted[0], size=SIZE, scheduler=cluster)


@pytest.fixture
def small_tasks(monkeypatch):
    def room(worker):
        small = Room(worker)
        small.rows = 1500
        return small

    monkeypatch.setattr(detection, "Room", room)


@pytest.fixture
def brief(monkeypatch):
    """Each stage has its latency, and most tests are not about the search."""
    monkeypatch.setattr(search, "PROPAGATIONS", 1)
    monkeypatch.setattr(search, "MOST_ROUNDS", 3)


@contextmanager
def at_stage(title, act):
    """Call `act` as the progress bar with this title opens."""

    @contextmanager
    def show(shown):
        if shown == title:
            act()
        yield lambda done, total: None

    token = progress.display.set(show)
    try:
        yield
    finally:
        progress.display.reset(token)


def test_planted_groups_are_found_across_shards(found, planted):
    assert set(map(frozenset, found)) == planted[2]
    assert found.choices["shards"] == 8
    assert "8 shards" in found.provenance["notes"][-1]
    assert found.fingerprint == coterie.read(planted[0]).fingerprint


def test_neither_formats_nor_parts_nor_the_size_of_tasks_change_the_answer(cluster, tmp_path, request, brief):
    graph = nx.powerlaw_cluster_graph(500, 7, 0.3, seed=2)
    rows = pl.DataFrame(np.array(graph.edges) * 37, ["source", "target"])
    rows = rows.with_columns(weight=np.random.default_rng(0).random(len(rows)))
    rows.write_parquet(tmp_path / "whole.parquet")
    options = {"size": (4, 12), "scheduler": cluster, "shards": 3}
    expected = coterie.detect(tmp_path / "whole.parquet", "modularity", **options)
    assert expected.choices["rounds"] > 2
    assert all(
        4 <= len(group) <= 12 and nx.is_connected(graph.subgraph(int(m) // 37 for m in group)) for group in expected
    )

    request.getfixturevalue("small_tasks")
    rows = rows.sample(fraction=1, shuffle=True, seed=0)
    rows[:1800].write_parquet(tmp_path / "part-1.parquet")
    rows[1800:].select(a="target", b="source", weight="weight").write_csv(tmp_path / "part-2.csv", include_header=False)
    found = coterie.detect(tmp_path / "part-*", "modularity", **options)
    assert (found.fingerprint, found.to_dict()) == (expected.fingerprint, expected.to_dict())


@pytest.mark.parametrize("options", [{}, {"links": "mutual"}, {"unweighted": True, "count_repeats": True}])
def test_links_are_read_and_summed_up_as_on_one_machine(cluster, tmp_path, small_tasks, brief, caplog, options):
    random = np.random.default_rng(3)
    names = np.array([*map(str, range(40)), "007", "Zoë", "a, b"])
    for part in range(2):
        sources, targets = names[random.integers(40 + 3 * part, size=(2, 1000))]
        targets = np.where(random.random(1000) < 0.2 * part, "NA", targets)
        rows = {
            "source": [*sources, f"lone{part}"],
            "target": [*targets, "1"],
            "weight": random.integers(9, size=1001) / 7,
        }
        pl.DataFrame(rows)[: 1000 + part].write_csv(tmp_path / f"{part}.csv")
    with caplog.at_level(logging.INFO, "coterie"):
        network = coterie.read(tmp_path / "*.csv", **options)
        found = coterie.detect(tmp_path / "*.csv", scheduler=cluster, **options)
    assert (found.fingerprint, found.reading) == (network.fingerprint, network.reading)
    alone, spread = (message for message in caplog.messages if message.startswith("Read "))
    assert spread == alone


def test_a_word_for_nobody_and_those_with_no_mutual_link_go_from_among_the_ids(cluster, brief, tmp_path):
    names = ["A", "Bo", "a", "b", "zed"]
    rows = [f"{one},{other}" for one in names for other in names] + ["[deleted],a", "b,[removed]", "ab,a", "Z,a"]
    (tmp_path / "links.csv").write_text("\n".join(["source,target", *rows]))
    found = coterie.detect(tmp_path / "links.csv", scheduler=cluster, links="mutual")
    assert (list(found), found.unassigned) == ([set(names)], set())


def test_a_folder_keeps_its_people_without_links_and_its_lack_of_direction(cluster, brief, tmp_path):
    graph = nx.karate_club_graph()
    graph.add_node("alone")
    coterie.convert(graph, tmp_path / "club")
    for links in ("any", "mutual"):
        found = coterie.detect(tmp_path / "club", scheduler=cluster, links=links)
        assert found.fingerprint == coterie.read(tmp_path / "club", links=links).fingerprint
        assert ("alone" in found.unassigned) == (links == "any")


def test_those_without_room_are_in_an_audience(cluster, brief, tmp_path):
    (tmp_path / "star.csv").write_text("\n".join([*(f"0,{fan}\n{fan},{fan}0" for fan in range(11, 19)), "1,2"]))
    found = coterie.detect(tmp_path / "star.csv", size=(4, 6), scheduler=cluster)
    assert found.unassigned - found.audience_of.keys() == {"1", "2"}
    assert len(found.audience_of) == 17 - len(found[0]) > 0


def test_clear_groups_take_one_round_and_rest_while_others_are_searched_again(
    cluster, found, planted, tmp_path, monkeypatch
):
    assert found.choices["rounds"] == 1
    tangle = pl.DataFrame(np.array(nx.gnm_random_graph(400, 2000, seed=0).edges), ["source", "target"])
    pl.concat([planted[1], tangle]).write_csv(tmp_path / "both.csv")
    searched, cut = [], search.shards_of
    monkeypatch.setattr(search, "MOST_ROUNDS", 3)
    monkeypatch.setattr(search, "shards_of", lambda *given: searched.append(given[1].sum()) or cut(*given))
    both = coterie.detect(tmp_path / "both.csv", size=SIZE, scheduler=cluster)
    assert planted[2] < set(map(frozenset, both))
    assert 0 < searched[2] <= 2 * 2000 + search.PERSON_LOAD * 400 < searched[0]


def test_the_command_writes_a_file_that_one_machine_can_score(cluster, brief, planted, tmp_path, capsys):
    output = tmp_path / "groups.csv"
    for command in (
        ["detect", planted[0], "--scheduler", cluster.scheduler.address, "--shards", "1", "-o", output],
        ["score", planted[0], output],
    ):
        with pytest.raises(SystemExit, match="0"):
            main(list(map(str, command)))
    said = capsys.readouterr().err
    assert "No verdicts" in said
    assert "other people or links" not in said
    assert json.loads(next(tmp_path.glob("*.json")).read_text())["choices"]["shards"] == 1
    assert set(map(frozenset, coterie.read_communities(output))) == planted[2]


def test_a_broken_row_is_named_by_its_file_and_line(cluster, tmp_path, small_tasks):
    lines = ["source,target,weight", *(f"{10**15 + row},{10**15 + row // 3},1" for row in range(4000))]
    lines[3776] = "1,2,heavy"
    (tmp_path / "links.csv").write_text("\n".join(lines))
    with pytest.raises(InputError, match=r"links\.csv, line 3777: .*heavy"):
        coterie.detect(tmp_path / "links.csv", scheduler=cluster)
    pl.DataFrame({"source": range(4000), "target": [*range(3500), None, *range(499)]}).write_parquet(
        tmp_path / "p.parquet"
    )
    with pytest.raises(InputError, match=r"p\.parquet, row 3501: a link needs two ids"):
        coterie.detect(tmp_path / "p.parquet", scheduler=cluster)


def test_a_worker_that_cannot_see_a_file_is_named(cluster, planted, monkeypatch):
    ask = ClusterStages.on_each_worker
    elsewhere = [planted[0].with_name("absent.csv")]
    monkeypatch.setattr(
        ClusterStages, "on_each_worker", lambda stages, function, paths: ask(stages, function, elsewhere)
    )
    with pytest.raises(InputError, match=r"the worker tcp://127.0.0.1:\d+ cannot read .*all\.csv"):
        coterie.detect(planted[0], scheduler=cluster)


def test_a_worker_that_is_too_small_is_named_with_the_cure(tmp_path):
    room = Room(WorkerMemory("tcp://w:1", 1 << 30, 1))
    room.check_shard(100_000, 1_000_000)
    with pytest.raises(InputError, match=r"tcp://w:1 has 1,024 MiB.* 30,000,000 links.*raise shards="):
        room.check_shard(0, 30_000_000)
    with pytest.raises(InputError, match=r"big\.csv\.gz.*unpack it"):
        room.check_piece(pieces.Piece(tmp_path / "big.csv.gz", 10**7, why_whole="it is compressed; unpack it"))
    with pytest.raises(InputError, match="has 256 MiB"):
        Room(WorkerMemory("tcp://w:1", 1 << 28, 1))


def test_the_caller_needs_room_for_the_result_alone_and_one_machine_names_the_cluster(monkeypatch):
    monkeypatch.setattr(limits, "free_memory", lambda: 3 << 30)
    check_caller("follows", 40_000_000)
    with pytest.raises(InputError, match="the result for the 80,000,000 people of follows needs"):
        check_caller("follows", 80_000_000)
    with pytest.raises(InputError, match="detect --scheduler"):
        limits.check_size("follows", nodes=40_000_000, edges=400_000_000)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "infomap"}, "cannot run on a cluster"),
        ({"links": "directed"}, "any or mutual"),
        ({"core": 3}, "core must be 1"),
        ({"size": "any"}, "capped"),
        ({"min_degree": 2}, "min_degree= cannot be used"),
        ({"shards": 0}, "shards must be"),
        ({"resolution": 0}, "resolution must be"),
        ({"scheduler": None, "shards": 8}, "applies to a cluster"),
    ],
)
def test_what_cannot_be_honoured_is_refused_before_connecting(planted, options, message):
    with pytest.raises(OptionError, match=message):
        coterie.detect(planted[0], **{"scheduler": "no address", **options})


def test_an_interruption_leaves_nothing_on_the_cluster(cluster, brief, planted):
    with pytest.raises(KeyboardInterrupt), at_stage("Round 1", lambda: signal.raise_signal(signal.SIGINT)):
        coterie.detect(planted[0], scheduler=cluster)
    deadline = time.monotonic() + 30
    while cluster.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_killed_worker_changes_nothing(cluster, planted, found, small_tasks):
    killed = []

    def kill():
        killed.append(max(holdings := cluster.has_what(), key=lambda worker: len(holdings[worker])))
        os.kill(worker_pids(cluster)[killed[0]], signal.SIGKILL)

    with at_stage("Round 1", kill):
        again = coterie.detect(planted[0], size=SIZE, scheduler=cluster)
    assert killed[0] not in cluster.nthreads()
    assert (again.to_dict(), again.fingerprint) == (found.to_dict(), found.fingerprint)
