import pytest

from coterie.study.result import Study


@pytest.fixture
def no_report(monkeypatch):
    """Drawing the figures would take most of these tests' time; the command's test has the real report."""
    monkeypatch.setattr(Study, "report", lambda *_, **__: None)
