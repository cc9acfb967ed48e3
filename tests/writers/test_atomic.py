import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from coterie import InputError
from coterie.writers.atomic import check_writable, new_file, new_folder, scratch_for
from tests.support import command, posix_only


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    return tmp_path / "out.csv"


def test_an_interrupted_file_or_folder_leaves_nothing(tmp_path, earlier):
    with pytest.raises(KeyboardInterrupt), new_file(earlier) as file, new_folder(tmp_path / "set") as folder:
        file.write_text("half")
        (folder / "edges.csv").write_text("half")
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), earlier.read_text()) == ([earlier], "earlier")


@posix_only
def test_a_link_is_followed_and_a_private_file_stays_private(tmp_path, earlier):
    earlier.chmod(0o600)
    (tmp_path / "link.csv").symlink_to(earlier)
    with new_file(tmp_path / "link.csv") as file:
        assert file.stat().st_mode & 0o777 == 0o600
        file.write_text("later")
    assert (earlier.read_text(), earlier.stat().st_mode & 0o777) == ("later", 0o600)


@posix_only
def test_a_pipe_is_written_through(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    heard = []
    reader = threading.Thread(target=lambda: heard.append(pipe.read_text()), daemon=True)
    reader.start()
    check_writable(pipe)
    with new_file(pipe) as file:
        file.write_text("through")
    reader.join(5)
    assert (heard, pipe.is_fifo()) == (["through"], True)


def test_an_empty_folder_is_filled_and_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = tmp_path.stat().st_ino
    with new_folder(Path(".")) as draft:
        (draft / "edges.csv").write_text("whole")
    assert (os.listdir("."), tmp_path.stat().st_ino) == (["edges.csv"], before)


def test_redirected_input_is_not_overwritten(tmp_path):
    (links := tmp_path / "e.csv").write_text("a,b\n")
    with links.open() as redirected:
        done = command("detect", "-", "-o", links, stdin=redirected)
    assert (done.returncode, "is an input" in done.stderr, links.read_text()) == (1, True, "a,b\n")


@posix_only
def test_an_input_is_not_added_to_through_a_stream(earlier):
    with earlier.open("a") as log, pytest.raises(InputError, match="is an input"):
        check_writable(Path(f"/dev/fd/{log.fileno()}"), inputs=[earlier])


@posix_only
def test_a_terminal_gets_no_escape_codes_and_a_redirected_file_keeps_its_start(earlier):
    screen, terminal = os.openpty()
    with earlier.open("a") as log:
        for stream in (terminal, log.fileno()):
            with new_file(Path(f"/dev/fd/{stream}")) as file:
                file.write_text("\x1b[2Jann")
    assert (os.read(screen, 99), earlier.read_text()) == (rb"\x1b[2Jann", "earlier\x1b[2Jann")
    os.close(screen)
    os.close(terminal)


WRITING = """
import sys, pathlib, time
from coterie.writers.atomic import new_folder, scratch_for
output = pathlib.Path(sys.argv[1])
with scratch_for(output) as scratch, new_folder(output) as draft:
    (scratch / "posts").write_text("raw"), (draft / "edges.csv").write_text("half")
    print(flush=True)
    for _ in range(1200):  # in one long wait, Python would miss a signal that came just before it
        time.sleep(0.05)
"""


@pytest.mark.parametrize("how", ["kill", *(pytest.param(name, marks=posix_only) for name in ("SIGTERM", "SIGHUP"))])
@pytest.mark.parametrize("exists", [False, True])
def test_nothing_outlives_a_killed_run_and_a_live_one_is_left_alone(tmp_path, how, exists):
    def contents():
        return sorted(file.read_text() for file in tmp_path.rglob("[!.]*") if file.is_file())

    if exists:
        (tmp_path / "out").mkdir()
    with subprocess.Popen([sys.executable, "-c", WRITING, tmp_path / "out"], stdout=subprocess.PIPE) as run:
        run.stdout.readline()
        with scratch_for(tmp_path / "other"):
            assert contents() == ["half", "raw"]
        run.kill() if how == "kill" else run.send_signal(getattr(signal, how))
        status = run.wait()
    if how != "kill":
        assert status == -getattr(signal, how)
    else:
        check_writable(tmp_path / "out", folder=True)
    assert list(tmp_path.rglob("*")) == [tmp_path / "out"] * exists


def test_outputs_that_are_refused_before_the_work(tmp_path, earlier):
    os.link(earlier, tmp_path / "same.csv")
    cases = [
        (tmp_path / "same.csv", {"inputs": [earlier]}, "is an input"),
        (tmp_path, {}, "is a folder"),
        (earlier, {"folder": True}, "is not a folder"),
        (tmp_path, {"folder": True}, "is not empty"),
        (earlier / "deeper" / "out.csv", {}, "cannot write"),
    ]
    cases += [(tmp_path / ("long" * 100), {}, "cannot write")] * (sys.platform != "win32")  # there, only on writing
    for target, options, message in cases:
        with pytest.raises(InputError, match=message):
            check_writable(target, **options)
    check_writable(tmp_path / "new" / "deeper" / "out.csv")
    assert len(list(tmp_path.iterdir())) == 2


def test_an_unwritable_folder_leaves_earlier_output_whole(earlier, monkeypatch):
    def refuse(*arguments, **options):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patched:
        patched.setattr(os, "open", refuse)  # permissions themselves do not bind root
        with pytest.raises(InputError, match=r"out\.csv: Permission denied"):
            check_writable(earlier)
        with pytest.raises(InputError, match=r"out\.csv: Permission denied"), new_file(earlier):
            pass
    assert earlier.read_text() == "earlier"
