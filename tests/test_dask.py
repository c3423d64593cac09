"""Graphs on a local Dask cluster give the one-process results."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from distributed import Client

import nx_spectral_comm as nsc
from benchmarks.networks import planted, planted_bipartite
from nx_spectral_comm.adapters.dask import from_edges
from nx_spectral_comm.adapters.dask_matrix import BlockMatrix
from tests.helpers import ami

pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture(scope="module")
def client():
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as client:
        yield client


def edge_table(matrix):
    entries = sp.coo_array(matrix)
    weights = np.random.default_rng(0).uniform(1, 2, entries.nnz)
    return pd.DataFrame({"source": 3 * entries.row, "target": 3 * entries.col, "w": weights})


def both(edges, weight=None, bipartite=False):
    local = nsc.from_edges(
        edges.source, edges.target, edges[weight] if weight else None, bipartite=bipartite
    )
    return local, from_edges(dd.from_pandas(edges, 3), weight=weight, bipartite=bipartite)


@pytest.fixture(scope="module")
def graphs(client):
    loop_and_stray = pd.DataFrame({"source": [0, 10**6], "target": [0, 10**6 + 1], "w": 1.0})
    return both(
        pd.concat(
            [edge_table(sp.triu(planted(3000, 4, 24, 0.25)[0])), loop_and_stray], ignore_index=True
        ),
        "w",
    )


@pytest.mark.parametrize("k", [4, None])
@pytest.mark.parametrize(
    "method", ["bethe_hessian", "laplacian", "multiway_spectral", "non_backtracking"]
)
def test_results_match_one_process(graphs, method, k):
    local, spread = (nsc.detect(graph, method, k=k) for graph in graphs)
    assert ami(local.labels, spread.labels) >= 0.99 and list(local.nodes) == list(spread.nodes)
    assert spread.modularity == pytest.approx(nsc.modularity(graphs[0], spread.labels))


def test_bipartite(client):
    pair = both(edge_table(planted_bipartite(2000, 1000, 3, 50_000, 0.3)[0]), bipartite=True)
    local, spread = (nsc.svd_ms(graph, 3) for graph in pair)
    assert ami(local.labels, spread.labels) >= 0.99 and spread.detectable == 3


def test_empty_partitions_and_blocks(client):
    edges = pd.DataFrame({"source": [0, 0, 0, 0, 5, 5], "target": [1, 2, 3, 4, 5, 5]})
    frame = dd.from_pandas(edges, 6)
    graph = from_edges(frame[frame.target != 2])
    assert list(graph.nodes) == [0, 1, 3, 4, 5] and list(graph.degrees()) == [3, 1, 1, 1, 4]


def test_errors(graphs):
    with pytest.raises(ValueError, match=r"leiden needs the whole graph.*bethe_hessian"):
        nsc.leiden(graphs[1])
    edges = pd.DataFrame({"source": [0, 1], "target": [1, 2], "w": [1, np.nan]})
    with pytest.raises(ValueError, match=r"Edge \(1, 2\)"):
        from_edges(dd.from_pandas(edges), weight="w")
    with pytest.raises(ValueError, match="integer ids"):
        from_edges(dd.from_pandas(edges), source="w")


def test_a_worker_is_killed_in_mid_run(client, graphs, monkeypatch):
    multiply, products = BlockMatrix.multiply, []

    def multiply_and_kill(self, *arguments):
        products.append(len(products))
        if len(products) == 15:
            holder = next(iter(client.who_has(self.blocks).values()))[0]
            nannies = client.cluster.workers.values()
            next(
                one for one in nannies if one.worker_address == holder
            ).process.process._process.kill()
        multiply(self, *arguments)

    monkeypatch.setattr(BlockMatrix, "multiply", multiply_and_kill)
    local, spread = (nsc.bethe_hessian(graph, 4) for graph in graphs)
    assert len(products) > 15 and ami(local.labels, spread.labels) >= 0.99
