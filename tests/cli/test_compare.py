import re
import signal
import subprocess
import sys

import numpy as np
import polars as pl
import psutil
import pytest
from click.testing import CliRunner

from coterie.cli import studies
from coterie.cli.app import app
from coterie.cli.output import show_table
from tests.study_support import gone, wait_until
from tests.support import posix_only


def printed(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


@pytest.fixture
def edges(tmp_path):
    """A network on which edge betweenness would take hours."""
    rows = np.random.default_rng(0).integers(2000, size=(12000, 2))
    pl.DataFrame(rows, ["source", "target"]).write_csv(tmp_path / "edges.csv")
    return tmp_path / "edges.csv"


@pytest.mark.parametrize(("stop", "status"), [("SIGKILL", -9), ("SIGINT", 130)])
@posix_only
def test_stopping_leaves_no_process_and_loses_no_run(edges, tmp_path, stop, status):
    stop = getattr(signal, stop)
    out = tmp_path / "out"
    call = ["compare", edges, "--methods", "flow,edge-betweenness", "-o", out]
    with subprocess.Popen([sys.executable, "-m", "coterie", *call], stderr=subprocess.PIPE, text=True) as started:
        next(line for line in started.stderr if line.startswith("[1/2]"))
        wait_until(lambda: len(psutil.Process(started.pid).children(recursive=True)) >= 2)
        children = psutil.Process(started.pid).children(recursive=True)
        started.send_signal(stop)
        assert "Traceback" not in started.stderr.read()
    assert started.returncode == status
    wait_until(lambda: all(gone(child.pid) for child in children))
    saved = pl.read_csv(out / "results.csv")
    assert saved.select("method", "status").rows() == [("flow", "ok")]
    if stop == signal.SIGKILL:
        assert "“edge-betweenness” ran out of time" in printed(*call, "--time-limit", 0.2)
        assert pl.read_csv(out / "results.csv")["seconds"].to_list() == [saved["seconds"].item(), 0.2]
        assert "edge-betweenness" in (out / "report.html").read_text()


def test_sweep_has_a_row_for_each_value_and_gives_them_to_the_report(edges, tmp_path, monkeypatch):
    reported = []
    monkeypatch.setattr("coterie.reporting.page.write_report", lambda _, __, runs, **___: reported.extend(runs))
    printed("sweep", edges, "--vary", "size=4-10,4-20", "--set", "resolution=0.5", "-o", tmp_path / "out")
    results = pl.read_csv(tmp_path / "out" / "results.csv")
    assert results.select("size", "largest").rows() == [("4-10", 10), ("4-20", 20)]
    assert [(run.swept["size"], run.options["resolution"]) for run in reported] == [("4-10", 0.5), ("4-20", 0.5)]


def test_a_narrow_terminal_breaks_no_number(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    headings = ["method", *(f"measure{column}" for column in range(14))]
    rows = [["caa:min_clique=3:overlap=0.5:grow=0.5:and=more:options=too", *["0.094 ± 0.001"] * 14]]
    for part in studies._within(80, headings, rows):
        show_table(*part)
    shown = capsys.readouterr().out
    assert shown.count("0.094 ± 0.001") == 14
    assert max(len(re.sub(r"\x1b\[\d*m", "", line)) for line in shown.splitlines()) <= 80
