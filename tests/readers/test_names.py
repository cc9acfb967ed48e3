import logging

import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner

import coterie
from coterie.cli.app import app
from coterie.readers.names import with_own_names
from coterie.reporting.explorer.community_details import details_of
from coterie.reporting.explorer.tag_lines import label_basis
from coterie.reporting.runs import Run
from tests.posts_support import club_posts, clubs
from tests.support import clique

GROUPS = {"a": 3, "b": 3, "c": 7, "d": 7, "e": 12}
NAMES = {3: "Chess, mostly", 7: "Zoë's"}


def names_from(given, groups=GROUPS):
    return with_own_names(coterie.read_communities(groups), given).names


@pytest.mark.parametrize(
    "text",
    [
        'community,name\n3,"Chess, mostly"\n7,Zoë\'s\n',
        "\ufeffCommunity ; Name\r\n 3 ; Chess,  mostly \r\n\r\n;\r\n7.0;Zoë's\r\n12;\r\n",
        "My groups\n\nname\tcommunity\nChess, mostly\t3\nZoë's\t7\nZoë's\t7\n",
        'community,name\n３,"Chess, mostly"\n7E+00,Zoë\'s\n',
        '3,"Chess, mostly"\n7,Zoë\'s\n',
        ',community,size,label\n0,3,2,"Chess, mostly"\n1,7,2,Zoë\'s\n',
        'community,label,name\n3,#x,"Chess, mostly"\n7,#y,Zoë\'s\n12,#z,\n',
        'cluster,what I call it\n3,"Chess, mostly"\n7,Zoë\'s\n',
    ],
)
def test_a_file_as_people_save_it(tmp_path, text):
    (tmp_path / "names.csv").write_bytes(text.encode())
    assert names_from(tmp_path / "names.csv") == NAMES


def test_objects_and_workbooks(tmp_path):
    frame = pl.DataFrame({"community": list(NAMES), "name": list(NAMES.values())})
    frame.write_excel(tmp_path / "names.xlsx")
    as_text = {str(community): name for community, name in NAMES.items()}
    for given in (NAMES, as_text, frame, pd.Series({**NAMES, 12: float("nan")}), tmp_path / "names.xlsx"):
        assert names_from(given) == NAMES
    assert names_from({"RED": "Reds"}, {"a": "red", "b": "blue"}) == {"red": "Reds"}


def test_unknown_communities_are_named(caplog):
    with caplog.at_level(logging.INFO, "coterie"):
        assert names_from({**NAMES, 99: "Gone"}) == NAMES
    assert "no such community: '99'" in caplog.text
    with pytest.raises(coterie.InputError, match=r"no name for any .* '99'"):
        names_from({99: "Gone"})
    with pytest.raises(coterie.InputError, match="both 'One' and 'Two'"):
        names_from({3: "One", "3": "Two"})
    with pytest.raises(coterie.OptionError, match="a dict from community to name"):
        names_from(["One", "Two"])


@pytest.mark.parametrize("text", ["", "community,name\n", "One\nTwo\n", "a,b,c\n1,2,3\n"])
def test_a_file_without_names_is_refused(tmp_path, text):
    (tmp_path / "names.csv").write_text(text)
    with pytest.raises(coterie.InputError, match="columns community and name"):
        names_from(tmp_path / "names.csv")


def test_names_replace_labels_everywhere(tmp_path):
    network, groups, names = coterie.read(club_posts()), dict(enumerate(clubs(), 10)), {11: "Net <players>"}
    listed = {one["community"]: one for one in coterie.themes(network, groups, names=names)["communities"]}
    assert (listed[11]["label"], listed[11]["label_from"]) == ("Net <players>", "names")
    assert listed[10]["label"] == "#ChessClub"
    scored = coterie.score(network, groups, names=names).per_community
    assert scored.filter(community=11)["name"].item() == "Net <players>"
    for labels in (True, False):
        rows = coterie.export(network, groups, tmp_path / "people.gexf", names=names, labels=labels)
        assert set(rows.filter(community=11)["community_label"]) == {"Net <players>"}
        assert (tmp_path / "people.gexf").read_text().count("Net &lt;players&gt;") == 10
    named = with_own_names(coterie.read_communities(groups), names)
    table = named.with_names(pl.DataFrame({"community": [11, 10, None], "n": 1}))
    assert table.rows() == [(11, "Net <players>", 1), (10, None, 1), (None, None, 1)]


def test_circles_take_names_by_their_numbers(tmp_path):
    links = [*clique("abcde"), *clique("ewxyz")]
    found = coterie.around(links, "e", circles=True, names={1: "Work"}, output=tmp_path / "circles.csv")
    assert found.labels == [None, "Work"]
    assert pl.read_csv(tmp_path / "circles.csv")["community_label"].to_list() == [None] * 5 + ["Work"] * 5


def test_the_report_shows_names():
    network = coterie.read(club_posts())
    named = with_own_names(coterie.read_communities(clubs(), network), {1: "Net players"})
    (details,) = details_of(network, [Run("given", None, {}, communities=named)], None, 0)
    assert {"Net players", "#ChessClub"} <= set(details.labels)
    assert "#TennisClub" not in set(details.labels)
    basis = dict(zip(details.labels, label_basis(details.listed, named.own_names), strict=True))
    assert (basis["Net players"], basis["#ChessClub"]) == (None, "Used by 10 of the 10 members who post or have tags")


@pytest.mark.parametrize("command", ["themes", "score", "export"])
def test_the_file_of_names_is_never_overwritten(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "names.csv").write_text("community,name\n0,Mine\n")
    with pytest.raises(coterie.InputError, match="is an input"):
        call = [command, "posts.csv", "groups.csv", "--names", "names.csv", "-o", "names.csv"]
        CliRunner().invoke(app, call, catch_exceptions=False)
