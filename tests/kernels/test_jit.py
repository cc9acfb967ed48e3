import os
import shutil
import subprocess
import sys
from pathlib import Path

import coterie

CALL = "import logging; logging.basicConfig(level=20); from coterie.kernels.outer import outer; print(outer())"


def package_with_kernels(folder):
    shutil.copytree(Path(coterie.__file__).parent, folder / "coterie", ignore=shutil.ignore_patterns("__pycache__"))
    kernels, head = folder / "coterie" / "kernels", "from coterie.kernels.jit import kernel, step\n"
    (kernels / "inner.py").write_text(f"{head}@step\ndef inner(): return 1")
    (kernels / "outer.py").write_text(
        f"{head}from coterie.kernels.inner import inner\n@kernel\ndef outer(): return inner()"
    )
    return kernels


def call(folder, **environment):
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1", "NUMBA_CACHE_DIR": ""} | environment
    done = subprocess.run([sys.executable, "-c", CALL], cwd=folder, env=environment, capture_output=True, text=True)
    return done.stdout.strip(), "Compiling" in done.stderr


def test_the_cache_is_used_until_an_imported_file_changes(tmp_path):
    inner = package_with_kernels(tmp_path) / "inner.py"
    assert [call(tmp_path), call(tmp_path)] == [("1", True), ("1", False)]
    inner.write_text(inner.read_text().replace("return 1", "return 2"))
    assert call(tmp_path) == ("2", True)


def test_kernels_run_where_nothing_is_writable(tmp_path):
    blocked = package_with_kernels(tmp_path) / "__pycache__"
    blocked.touch()  # a file in the folder's place stops root too
    assert call(tmp_path, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ("1", True)
