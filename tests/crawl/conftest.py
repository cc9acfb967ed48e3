import os
import socket
from contextlib import ExitStack

import pytest

from coterie.crawl import client
from tests.crawl.mocks import Bluesky, Mastodon, serving


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """A test that would look up or reach any other host fails before it does."""
    look_up, strays = socket.getaddrinfo, []

    def guarded(host, *arguments, **options):
        if host != "127.0.0.1":
            strays.append(host)
            raise socket.gaierror(f"a test asked for {host}")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)
    monkeypatch.setattr(client, "FIRST_BACK_OFF", 0.001)
    for name in [name for name in os.environ if name.startswith("COTERIE_TOKEN_")]:
        monkeypatch.delenv(name)
    yield
    assert not strays


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda service: stack.enter_context(serving(service))


@pytest.fixture(params=[Bluesky, Mastodon])
def either(request, serve):
    """Serves a world as each of the two services in turn."""
    return lambda world, **options: serve(request.param(world, **options))
