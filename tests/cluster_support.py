"""A real Dask scheduler with worker processes, all listening on loopback only.

A test module takes the fixture with `from tests.cluster_support import cluster  # noqa: F401`.
"""

import logging
import os
import socket
from contextlib import contextmanager

import pytest


@contextmanager
def loopback_cluster(workers=2, **options):
    """Yield a client; its address is `client.scheduler.address`. A worker that is killed is started again."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            host="127.0.0.1",
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            dashboard_address=None,
            # Dask serves its health page even with no dashboard; this keeps it on a free loopback port.
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            **options,
        ) as started,
        distributed.Client(started, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster() as client:
        yield client


def worker_pids(client):
    """The process id of each worker, by its address."""
    return client.run(os.getpid)


@contextmanager
def closed_port():
    """Yield the address of a loopback port that we hold and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"
