import json

import polars as pl
import pytest
from click.testing import CliRunner

import coterie
from coterie.cli.app import app
from tests.topics.test_topic import GROUPS, POSTS


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    POSTS.with_columns(pl.col("text") + " [bold]\x1b[31m").write_csv("posts.csv")
    rows = "".join(f"{member},{number}\n" for number, club in GROUPS.items() for member in club)
    (tmp_path / "groups.csv").write_text(f"node,community\n{rows}")
    (tmp_path / "names.csv").write_text("community,name\n13,Potters\n")

    def run(*options):
        call = ["topic", "posts.csv", "groups.csv", "rain", "--names", "names.csv", *options]
        return CliRunner().invoke(app, call, catch_exceptions=False).stdout

    shown = run("--every", "week", "-o", "weeks.csv")
    assert all(text in shown for text in ("Potters", "2024-01-08", "[bold]\\x1b[31m"))
    assert pl.read_csv("weeks.csv").select("community", "period").n_unique() == 12
    expected = coterie.topic("posts.csv", "groups.csv", "rain", names={13: "Potters"}, labels=True)
    assert json.loads(run("--json", "--labels", "-o", "all.json")) == expected
    assert json.loads((tmp_path / "all.json").read_text()) == expected
    assert expected["communities"][0]["label"] == "Potters"
    run("-o", "rain.csv")
    assert pl.read_csv("rain.csv")["posts"].to_list() == expected.per_community["posts"].to_list()
    with pytest.raises(coterie.InputError, match="is an input"):
        run("-o", "groups.csv")
