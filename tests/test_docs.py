"""The manual's examples run, page by page, in a folder that holds the generated data set `example`."""

import re
import shlex
from pathlib import Path

import pytest

import coterie
from coterie.cli.app import COMMANDS
from coterie.io.options import READ_OPTIONS
from coterie.methods.table import METHODS
from tests.support import in_process

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.name


@pytest.mark.parametrize("page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=name_of)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    coterie.generate(2000, output="example")
    names = {}
    for language, code in EXAMPLE.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in code.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                done = in_process(*words[words.index("coterie") + 1 :])
                assert done.returncode == 0, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_reference_is_complete():
    reference, methods = ((ROOT / "docs" / name).read_text() for name in ("reference.md", "methods.md"))
    assert [name for name in METHODS if f"`{name}`" not in methods] == []
    assert [name for name in COMMANDS if f"coterie {name}" not in reference] == []
    assert [name for name in READ_OPTIONS if f"--{name.replace('_', '-')}" not in reference] == []
    assert [name for name in coterie.__all__ if f"`{name}" not in reference] == []
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []
