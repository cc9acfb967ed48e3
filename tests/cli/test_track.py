import json

import pytest
from click.testing import CliRunner

import coterie
from coterie import OptionError
from coterie.cli.app import app


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_the_commands_plant_and_find_a_split(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("generate --nodes 600 --size 15-60 --periods 6 --splits 1 -o weeks")
    shown = run("track weeks --every week -o out")
    assert "split" in shown.stdout
    assert "resampling alone gives" in shown.stderr
    assert (tmp_path / "out" / "memberships.csv").read_text().startswith("period,node,community\n2024-01-01,")
    expected = coterie.track("weeks", every="7d", decay=0.5, core=2).to_dict()
    assert json.loads(run("track weeks --every 7d --decay 0.5 --core 2 --json").stdout) == expected
    with pytest.raises(OptionError, match="--decay must be auto"):
        run("track weeks --every week --decay much")
