"""Kinds of graph on which spectral tools commonly fail, each with its right answer."""

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import block_diag

import nx_spectral_comm as nsc
from benchmarks.networks import expression
from tests.helpers import ami, as_set, groups, same

SPECTRAL = [
    "leading_eigenvector",
    "multiway_spectral",
    "laplacian",
    "bethe_hessian",
    "non_backtracking",
]
EVERY = [*SPECTRAL, "louvain", "leiden", "ravasz", "greedy_modularity"]
BY_MODULARITY = ["leading_eigenvector", "multiway_spectral", "louvain", "leiden"]


@pytest.mark.parametrize("method", EVERY)
def test_tiny_sparse_graphs_are_repeatable(method):
    for seed in range(0, 40, 3):
        G = nx.gnm_random_graph(24, 8 + seed, seed)
        assert nsc.detect(G, method).communities == nsc.detect(G, method).communities


def test_long_path():
    G = nx.path_graph(3000)
    for method in BY_MODULARITY:
        found = nsc.detect(G, method)
        assert found.modularity > 0.9 and np.count_nonzero(np.diff(found.labels)) == found.k - 1
    value, vector = nsc.fiedler(G)
    assert value == pytest.approx(4 * np.sin(np.pi / 6000) ** 2, rel=1e-10)
    assert list(vector > 0) == [False] * 1500 + [True] * 1500
    for cut in "regularized", "normalized", "ratio":
        (boundary,) = np.flatnonzero(np.diff(nsc.laplacian(G, 2, cut=cut).labels))
        assert abs(boundary - 1500) < 10


@pytest.mark.parametrize("seed", range(3))
def test_heavy_tailed_weights(seed):
    A = np.triu(groups(200, 4, 6, 0.2, seed=seed)[0].toarray())
    A *= np.random.default_rng(seed).lognormal(0, 4, A.shape)
    A += A.T
    degrees = A.sum(axis=1)
    assert nsc.fiedler(A).value == pytest.approx(
        np.linalg.eigvalsh(np.diag(degrees) - A)[1], abs=1e-9
    )
    expected = 1 - np.linalg.eigvalsh(A / np.sqrt(np.outer(degrees, degrees)))[:-5:-1]
    assert nsc.laplacian(A, 4, cut="symmetric").eigenvalues == pytest.approx(expected, abs=1e-6)
    assert all(nsc.detect(A, method, k=4).converged for method in SPECTRAL)


@pytest.mark.parametrize("method", BY_MODULARITY)
def test_sparse_with_hubs(method):
    G = nx.compose(nx.barabasi_albert_graph(10_000, 1, 1), nx.gnm_random_graph(10_000, 5000, 1))
    found = nsc.detect(G, method)
    assert found.k > 20 and found.modularity > 0.67


@pytest.mark.parametrize("scale", [1e-10, 1, 1e200])
@pytest.mark.parametrize("method", EVERY)
def test_clear_groups_at_any_scale(method, scale):
    G = nx.planted_partition_graph(4, 50, 0.4, 0.005, seed=3)  # NetworkX exports int64 indices.
    found = nsc.detect(scale * nx.to_scipy_sparse_array(G), method)
    assert as_set(found.communities) == as_set(G.graph["partition"])


def test_separate_cliques():
    sizes = [4, 5, 6, 7, 8]
    A, truth = block_diag(*(1 - np.eye(size) for size in sizes)), np.repeat(range(5), sizes)
    assert [nsc.ravasz(A).cut(k).k for k in range(1, 31)] == list(range(1, 31))
    for method in [*SPECTRAL, "ravasz", "greedy_modularity"]:
        assert same(nsc.detect(A, method, k=5).labels, truth)
        assert len(set(zip(truth, nsc.detect(A, method, k=2).labels))) == 5


@pytest.mark.parametrize("size", [120, 600])
def test_regular_expander(size):
    G = nx.random_regular_graph(5, size, seed=0)
    assert nsc.fiedler(G).value == pytest.approx(nx.laplacian_spectrum(G)[1], rel=1e-10)


def test_tuple_nodes():
    G = nx.grid_2d_graph(4, 10)
    halves = as_set({node for node in G if (node[1] < 5) == left} for left in (True, False))
    assert as_set(nx.spectral_bisection(G, backend="spectral_comm")) == halves
    assert all(as_set(nsc.detect(G, method, k=2).communities) == halves for method in SPECTRAL)


@pytest.mark.parametrize("method", EVERY)
def test_zero_weights_are_no_edges(method):
    G = nx.cycle_graph(6)
    nx.set_edge_attributes(G, 0.0, "weight")
    found = nsc.detect(G, method)
    assert (found.k, found.modularity, found.strength.max()) == (6, 0, 0)


@pytest.mark.parametrize("method", EVERY)
def test_groups_only_in_weights(method):
    parity = np.arange(16) % 2
    A = np.where(parity[:, None] == parity, 10, 0.1) * (1 - np.eye(16))
    assert same(nsc.detect(A, method).labels, parity)


def test_self_loops():
    G = nx.barbell_graph(4, 0)
    G.add_edges_from((node, node) for node in range(4))
    found = nsc.leading_eigenvector(G, refine=False)
    assert found.modularity == pytest.approx(nx.community.modularity(G, found.communities))
    A = nx.to_numpy_array(G)
    A += np.diag(A.diagonal())
    B = A - np.outer(A.sum(axis=1), A.sum(axis=1)) / A.sum()
    assert found.eigenvalues[0] == pytest.approx(np.linalg.eigvalsh(B)[-1])


@pytest.mark.parametrize("method", EVERY)
def test_groups_with_dust(method):
    G = nx.planted_partition_graph(3, 60, 0.3, 0.005, seed=2)
    main = G.graph["partition"]
    G.add_edges_from((node, node + 1) for node in range(180, 192, 2))
    G.add_nodes_from(range(192, 196))
    dust = list(nx.connected_components(G))[1:]
    assert as_set(nsc.detect(G, method).communities) == as_set(main + dust)
    if method not in ("louvain", "leiden"):
        assert same(nsc.detect(G, method, k=3).labels[:180], np.arange(180) // 60)


@pytest.mark.parametrize("method", SPECTRAL)
def test_midsize_groups(method):
    A, truth = groups(12_000, 4, 12, 0.2)
    assert ami(truth, nsc.detect(A, method).labels) > 0.97


def test_sparse_detectable():
    A, truth = groups(3000, 2, 3.5, 0.23)
    for method in "bethe_hessian", "non_backtracking", "laplacian":
        found = nsc.detect(A, method)
        assert found.k == 2 and ami(truth, found.labels) > 0.35
    assert (nsc.bethe_hessian(A, refine=False).eigenvalues < 0).sum() == 2


@pytest.mark.parametrize("method", EVERY)
def test_signed_groups(method):
    block = np.arange(30) // 10
    with pytest.raises(ValueError, match=r"Edge \(0, 10\) has weight -0.3"):
        nsc.detect(np.where(block[:, None] == block, 0.6, -0.3), method)


@pytest.mark.parametrize("method", ["svd_ms", "brim"])
def test_square_bipartite(method):
    rows, columns = np.arange(18) // 6, np.arange(18) % 3
    found = nsc.detect(rows[:, None] == columns, method)
    assert same(found.labels, [*rows, *columns]) and found.modularity == pytest.approx(2 / 3)


def test_coexpression_as_a_weighted_graph():
    """The graph route must match the pipeline, which other tests hold to R's answers."""
    X = expression(215, 30, 4)
    tree = nsc.ravasz(nx.Graph(abs(np.corrcoef(X.T)) ** 6))
    pipeline = nsc.coexpression_modules(X).tree
    for deep_split in range(5):
        for on_branch in True, False:
            cuts = (one.dynamic_cut(20, deep_split, on_branch).labels for one in (tree, pipeline))
            assert same(*cuts)
