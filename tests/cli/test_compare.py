import signal
import subprocess
import sys

import numpy as np
import polars as pl
import psutil
import pytest

from tests.study_support import gone, wait_until
from tests.support import command


@pytest.fixture
def edges(tmp_path):
    """A network on which edge betweenness would take hours."""
    rows = np.random.default_rng(0).integers(2000, size=(12000, 2))
    pl.DataFrame(rows, ["source", "target"]).write_csv(tmp_path / "edges.csv")
    return tmp_path / "edges.csv"


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_stopping_leaves_no_process_and_loses_no_run(edges, tmp_path, stop, status):
    out = tmp_path / "out"
    call = ["compare", edges, "--methods", "leiden,edge-betweenness", "-o", out]
    with subprocess.Popen([sys.executable, "-m", "coterie", *call], stderr=subprocess.PIPE, text=True) as started:
        next(line for line in started.stderr if line.startswith("[1/2]"))
        wait_until(lambda: len(psutil.Process(started.pid).children(recursive=True)) >= 2)
        children = psutil.Process(started.pid).children(recursive=True)
        started.send_signal(stop)
        assert "Traceback" not in started.stderr.read()
    assert started.returncode == status
    wait_until(lambda: all(gone(child.pid) for child in children))
    saved = pl.read_csv(out / "results.csv")
    assert saved.select("method", "status").rows() == [("leiden", "ok")]
    if stop == signal.SIGKILL:
        resumed = command(*call, "--time-limit", 0.2)
        assert resumed.returncode == 0, resumed.stderr
        assert "timeout" in resumed.stdout
        assert pl.read_csv(out / "results.csv")["seconds"].to_list() == [saved["seconds"].item(), 0.2]
        assert "edge-betweenness" in (out / "report.html").read_text()


def test_sweep_writes_a_row_for_each_value(edges, tmp_path):
    done = command("sweep", edges, "--vary", "size=4-10,4-20", "--set", "resolution=0.5", "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "out" / "results.csv").select("size", "largest").rows() == [
        ("4-10", 10),
        ("4-20", 20),
    ]
    assert list((tmp_path / "out" / "figures").glob("*.svg"))
