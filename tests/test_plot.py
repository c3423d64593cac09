"""What each picture holds."""

import matplotlib.pyplot as plt
import networkx as nx
import pytest

import nx_spectral_comm as nsc
from tests.helpers import groups


@pytest.fixture
def ax():
    yield plt.subplots()[1]
    plt.close()


def test_network_draws_every_node_and_edge_of_a_small_graph(karate, ax):
    assert nsc.plot.network(karate, nsc.leiden(karate), ax=ax) is ax
    lines, points = ax.collections
    assert (len(lines.get_segments()), len(points.get_offsets())) == (78, 34)


def test_large_inputs_are_thinned(ax):
    A, _ = groups(6000, 4)
    nsc.plot.network(A, nsc.leiden(A), ax=ax)
    assert len(ax.collections[0].get_segments()) == 10_000
    assert nsc.plot.overlap(nsc.ravasz(A), ax=ax).images[0].get_array().shape == (500, 500)


def test_spectrum_marks_the_edge(karate, ax):
    found = nsc.non_backtracking(karate)
    assert nsc.plot.spectrum(found, ax=ax).lines[0].get_ydata()[0] == found.bulk_radius
    with pytest.raises(ValueError, match="no eigenvalues"):
        nsc.plot.spectrum(nsc.leiden(karate), ax=ax)


def test_dendrogram_has_every_merge(karate, ax):
    assert len(nsc.plot.dendrogram(nsc.ravasz(karate), ax=ax).collections[0].get_segments()) == 33


def test_incidence_is_sorted_into_blocks(ax):
    table = [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
    image = nsc.plot.incidence(table, nsc.svd_ms(table), ax=ax).images[0].get_array()
    assert image.tolist() == [[1, 1, 0], [1, 1, 0], [0, 0, 1]]


def test_clustering_shows_the_fit(ax):
    G = nx.Graph(nsc.ravasz_barabasi_graph(4))
    assert "-1.0" in nsc.plot.clustering(G, min_degree=20, ax=ax).lines[1].get_label()
