"""What holds for every method, through every interface."""

import copy
import pickle
import random

import igraph as ig
import networkx as nx
import numpy as np
import pytest

import nx_spectral_comm as nsc
from nx_spectral_comm.adapters import igraph as igraph_adapter
from tests.helpers import as_set, same, to_igraph, with_weights
from tests.sweep import ADAPTED, BIPARTITE, FIXED_K, FREE_K, check

EVERY = [*FIXED_K, *FREE_K]
ONE_MODE = [method for method in EVERY if method not in BIPARTITE]


@pytest.fixture(autouse=True)
def installed():
    nsc.install()


@pytest.mark.parametrize("k", [None, 2])
@pytest.mark.parametrize("method", ADAPTED)
def test_interfaces_agree(method, k):
    if method == "svd_ms":
        G = with_weights(nx.davis_southern_women_graph())
        matrix = nx.bipartite.biadjacency_matrix(G, G.graph["top"], G.graph["bottom"])
    else:
        G = with_weights(nx.les_miserables_graph())
        matrix = nx.to_scipy_sparse_array(G)
    labels = nsc.detect(matrix, method, k=k).labels
    expected = [
        {n for n, own in zip(G, labels) if own == label} for label in range(max(labels) + 1)
    ]

    function = getattr(nx.community, f"{method}_communities")
    assert function(G, k) == function(G, k, backend="spectral_comm") == expected
    on_igraph = getattr(igraph_adapter, f"community_{method}")
    if method == "ravasz":
        clustering = on_igraph(to_igraph(G), "weight").as_clustering(k)
    else:
        clustering = on_igraph(to_igraph(G), k, "weight")
    assert isinstance(clustering, ig.VertexClustering)
    assert same(clustering.membership, labels)
    assert clustering.modularity == pytest.approx(nx.community.modularity(G, expected))


SHAPES = {
    "no nodes": nx.empty_graph(0),
    "one node": nx.empty_graph(1),
    "no edges": nx.empty_graph(5),
    "one edge": nx.path_graph(2),
    "one loop": nx.Graph([(0, 0)]),
    "star": nx.star_graph(200),
    "complete": nx.complete_graph(170),
    "complete bipartite": nx.complete_bipartite_graph(5, 200),
    "grid": nx.grid_2d_graph(14, 14),
    "identical components": nx.disjoint_union_all([nx.cycle_graph(6)] * 30),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("method", EVERY)
def test_shapes(method, shape):
    G, size = SHAPES[shape], len(SHAPES[shape])
    options = {}
    if method in BIPARTITE:
        if shape in ("complete", "one loop"):
            with pytest.raises(ValueError, match="one side"):
                nsc.detect(G, method)
            return
        options = {"top_nodes": [node for node, side in nx.bipartite.color(G).items() if side]}
    found = nsc.detect(G, method, **options)
    assert nx.community.is_partition(G, found.communities)
    assert all(any(c <= whole for whole in nx.connected_components(G)) for c in found.communities)
    if shape in ("star", "complete"):
        assert found.modularity == pytest.approx(0, abs=1e-9)
    for k in {1, min(3, size), size} if method in FIXED_K and size else ():
        assert nsc.detect(G, method, k=k, **options).k == k


@pytest.mark.parametrize("method", ONE_MODE)
def test_holders_give_one_answer(method):
    G = with_weights(nx.ring_of_cliques(4, 5), low=1, high=2)
    expected = nsc.detect(G, method).labels
    names = dict(enumerate([(0, 1), "a", frozenset({2}), 3.5, b"x", -7]))
    halves = [(u, v, {"weight": w / 2}) for u, v, w in G.edges(data="weight")]
    multi = nx.create_empty_copy(nx.MultiGraph(G))
    multi.add_edges_from(halves + copy.deepcopy(halves))
    larger = G.copy()
    larger.add_edge(0, "outside")
    view = nx.restricted_view(larger, ["outside"], [])
    for held in nx.relabel_nodes(G, names), multi, view, nx.freeze(G.copy()), nsc.as_graph(G):
        assert list(nsc.detect(held, method).labels) == list(expected)


@pytest.mark.parametrize("method", EVERY)
def test_results_pickle_and_explain_themselves(method):
    found = nsc.detect(nx.davis_southern_women_graph(), method)
    restored = pickle.loads(pickle.dumps(found))
    assert as_set(restored.communities) == as_set(found.communities)
    assert f"{found.k} communit" in repr(restored) and found.reason in repr(restored)
    assert found.to_pandas().loc["E1", "community"] == found.labels[list(found.nodes).index("E1")]
    assert list(np.bincount(found.labels)) == sorted(np.bincount(found.labels), reverse=True)


def test_no_seed_follows_the_host_generator_and_a_seed_leaves_it_alone():
    G = nx.cycle_graph(60)
    for graph, reseed in (G, random.seed), (nx.to_numpy_array(G), np.random.seed):
        runs = []
        for state in 1, 1, 2:
            reseed(state)
            runs.append(list(nsc.louvain(graph, seed=None).labels))
        assert runs[0] == runs[1] != runs[2]
    before = random.getstate(), np.random.get_state()[1].tolist()
    nsc.leading_eigenvector(G)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


@pytest.mark.parametrize("seed", range(30))
def test_a_slice_of_the_sweep(seed):
    check(seed)
