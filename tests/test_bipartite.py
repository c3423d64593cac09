"""SVD-MS, BRIM and Barber's modularity."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import nx_spectral_comm as nsc
from benchmarks.networks import bipartite, planted_bipartite, table
from tests.helpers import ami, modularity_matrix

WOMEN = nx.davis_southern_women_graph()


@pytest.mark.parametrize(("k", "best"), [(2, 2544), (3, 2734), (None, 2737)])
def test_southern_women_reach_the_exact_optima(k, best):
    for found in nsc.svd_ms(WOMEN, k), nsc.svd_ms(WOMEN, k, refine=False), nsc.brim(WOMEN, k):
        assert found.modularity == pytest.approx(best / 7921)
        assert nsc.barber_modularity(WOMEN, found.communities) == pytest.approx(best / 7921)


def test_the_result_describes_the_search():
    found = nsc.svd_ms(WOMEN)
    assert found.eigenvalues[:3] == pytest.approx([4.4054, 2.5625, 2.2464], abs=1e-4)
    assert found.modularity_by_k[1] == pytest.approx(0, abs=1e-9) and found.modularity_by_k[2] > 0.3
    assert (len(found.row_labels), len(found.column_labels), found.detectable) == (18, 14, 1)


def test_weights_and_resolution_follow_the_formula():
    W = np.random.default_rng(0).poisson(0.5, (12, 20))
    found = nsc.svd_ms(W, resolution=1.6)
    together = found.row_labels[:, None] == found.column_labels
    assert found.modularity == pytest.approx(modularity_matrix(W, 1.6)[together].sum() / W.sum())
    assert found.k > nsc.svd_ms(W, resolution=0.5).k


@pytest.mark.parametrize("k", [None, 5])
def test_planted_groups(k):
    W, truth = planted_bipartite(5000, 2500, 5, 120_000, 0.4, tail=2)
    found = nsc.svd_ms(W, k)
    assert found.k == found.detectable == 5 and ami(truth, found.labels) > 0.95


def test_a_table_with_shared_names_and_empty_lines():
    found = nsc.svd_ms(pd.DataFrame(np.diag([1, 1, 0]), list("abc"), list("bax")))
    assert found.communities[:2] == [
        {("row", "a"), ("column", "b")},
        {("row", "b"), ("column", "a")},
    ]
    assert list(found.strength) == [1, 1, 0] * 2


def test_the_best_known_values(data):
    for row in table("reference_barber.tsv").itertuples():
        assert nsc.svd_ms(bipartite(row.name, row.weighted)).modularity >= row.barber_q - 1e-6, row
    assert nsc.svd_ms(bipartite("southern_women_93"), 3).modularity == pytest.approx(
        0.34559, abs=1e-5
    )
    assert nsc.svd_ms(bipartite("american_revolution"), 5).modularity == pytest.approx(
        15409 / 25600
    )
