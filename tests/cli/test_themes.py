import json

import polars as pl
import pytest
from click.testing import CliRunner

import coterie
from coterie.cli.app import app
from tests.posts_support import club_posts, clubs


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def inputs(tmp_path):
    posts = club_posts().with_columns(text="[bold]\x1b[31m" + pl.col("text"))
    posts.write_csv(tmp_path / "posts.csv")
    rows = [(member, number) for number, club in enumerate(clubs()) for member in club]
    pl.DataFrame(rows, ["node", "community"], orient="row").write_csv(tmp_path / "groups.csv")
    return tmp_path / "posts.csv", tmp_path / "groups.csv"


def test_the_table_shows_users_text_as_typed(tmp_path, inputs):
    shown = run("themes", *inputs, "-o", tmp_path / "themes.csv", "--people", tmp_path / "people.csv")
    assert "#OperaClub 10/10" in shown
    assert "shuffled" in shown
    assert "[bold]\\x1b[31m" in shown
    assert pl.read_csv(tmp_path / "themes.csv").select("label", "themes").row(1) == ("#OperaClub", "#OperaClub (10)")
    assert len(pl.read_csv(tmp_path / "people.csv")) == 160


def test_json_of_a_converted_folder_is_the_librarys_result(tmp_path, inputs):
    run("convert", inputs[0], "-o", tmp_path / "folder")
    printed = json.loads(run("themes", tmp_path / "folder", inputs[1], "--json", "-o", tmp_path / "themes.json"))
    assert printed == json.loads((tmp_path / "themes.json").read_text()) == coterie.themes(*inputs)


@pytest.mark.parametrize("which", [0, 1])
def test_an_input_is_never_overwritten(inputs, which):
    with pytest.raises(coterie.InputError, match="is an input"):
        run("themes", *inputs, "-o", inputs[which])
