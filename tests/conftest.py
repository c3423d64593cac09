import os

import networkx as nx
import pytest
from hypothesis import HealthCheck, settings

from benchmarks.networks import DATA_VARIABLE, data_folder

settings.register_profile(
    "quick",
    max_examples=20,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def data():
    if DATA_VARIABLE not in os.environ:
        pytest.skip(f"{DATA_VARIABLE} does not name the folder of public networks")
    return data_folder()


@pytest.fixture
def karate():
    return nx.Graph(nx.to_numpy_array(nx.karate_club_graph(), weight=None))
