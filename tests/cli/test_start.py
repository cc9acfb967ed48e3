"""What a small command loads, and how it ends."""

import subprocess
import sys

import pytest

from tests.support import in_process

LISTING = """
import sys
from coterie.cli import main
try:
    main()
finally:
    print(*sys.modules, flush=True)
"""
ENDING = """
import atexit, sys
from coterie.cli import app
def command(*_, **__):
    atexit.register(print, "tidied", file=sys.stderr)
    print("buffered")
    sys.exit(int(sys.argv[1]))
app.app = command
app.main()
"""
HEAVY = {"pydantic", "rich", "scipy.sparse", "sklearn", "pandas", "pyarrow", "igraph", "matplotlib", "distributed"}


def run(program, *arguments, **options):
    return subprocess.run([sys.executable, "-E", "-c", program, *arguments], capture_output=True, text=True, **options)


def test_a_small_detect_loads_no_other_command_and_no_library_that_it_does_not_use(tmp_path):
    (tmp_path / "links.csv").write_text("source,target\na,b\nb,c\nc,a\nc,d\nd,a\nd,b\n")
    for _ in range(2):  # compiling loads more
        loaded = set(run(LISTING, "detect", "links.csv", "-o", "groups.csv", cwd=tmp_path, check=True).stdout.split())
    assert "coterie.cli.detect" in loaded
    assert not loaded & {*HEAVY, "coterie.cli.score", "coterie.topics", "coterie.study", "numba.np.linalg"}


@pytest.mark.parametrize("status", [0, 3])
def test_the_quick_end_keeps_output_status_and_exit_handlers(status):
    done = run(ENDING, str(status))
    assert (done.returncode, done.stdout, done.stderr) == (status, "buffered\n", "tidied\n")


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ("detcet", "Did you mean 'detect'?"),
        ("detect", "Missing argument 'INPUT'"),
        ("around a.csv", "Missing argument 'ID...'"),
        ("sweep a.csv -o study", "Missing option '--vary'"),
        ("detect a.csv --seed one", "Invalid value for '--seed'"),
    ],
)
def test_a_wrong_call_is_named(call, said):
    done = in_process(*call.split())
    assert done.returncode == 2
    assert said in done.stderr
