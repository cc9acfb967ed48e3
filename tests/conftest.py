from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import coterie

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def twitter(data):
    """The mutual follows of `ego-twitter`, without attributes."""
    return coterie.read(data / "ego-twitter" / "edges.csv.gz", links="mutual")
