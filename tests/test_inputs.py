"""Every way to hold a graph, and the errors for what is not one."""

import gzip

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

import nx_spectral_comm as nsc
from benchmarks.networks import bipartite, unipartite
from nx_spectral_comm.adapters import igraph as on_igraph
from nx_spectral_comm.adapters import networkx as on_networkx
from tests.helpers import as_set, to_igraph
from tests.sweep import ADAPTED

A = nx.to_numpy_array(nx.karate_club_graph())


def dense(G, **options):
    graph = nsc.as_graph(G, **options)
    assert graph.out_share is None
    return graph.matrix.to_dense()


@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
@pytest.mark.parametrize("dtype", [bool, np.int8, np.uint64, np.float32, np.longdouble])
@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "dia", "bsr"])
def test_scipy_formats(form, dtype):
    for kind in sp.csr_array, sp.csr_matrix:
        assert (dense(kind(A.astype(dtype)).asformat(form)) == A.astype(dtype)).all()


def test_untidy_read_only_csr_is_read_and_left_alone():
    data, indices = np.array([0.0, 1, 2, 3, 5, 5]), np.array([2, 1, 1, 0, 2, 1], np.int64)
    matrix = sp.csr_array((data, indices, np.array([0, 3, 5, 6], np.int64)))
    for array in matrix.data, matrix.indices, matrix.indptr:
        array.flags.writeable = False
    assert dense(matrix).tolist() == [[0, 3, 0], [3, 0, 5], [0, 5, 0]]
    assert dense(matrix, weight=None).tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize(
    ("data", "indices", "indptr"),
    [
        ([2, 1, 1, 2], [2, 1, 0, 0], [0, 2, 3, 4]),  # Unsorted.
        ([1, 1, 1, 1, 1, 1], [1, 2, 2, 0, 0, 0], [0, 3, 4, 6]),  # Repeated.
        ([1, 2, 1, 0, 2, 0], [1, 2, 0, 2, 0, 1], [0, 2, 4, 6]),  # With zeros.
    ],
)
def test_symmetric_but_untidy_csr_is_tidied(data, indices, indptr):
    matrix = nsc.as_graph(sp.csr_array((np.array(data, float), indices, indptr))).matrix
    assert (matrix.indices.tolist(), matrix.data.tolist()) == ([1, 2, 0, 0], [1, 2, 1, 2])


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_symmetric_csr_with_bad_weights_is_refused(bad):
    with pytest.raises(ValueError, match=r"Edge \(0, 1\)"):
        nsc.as_graph(sp.csr_array(np.array([[0, bad], [bad, 0]])))


def test_one_unmatched_entry_anywhere_makes_a_csr_array_directed():
    for row, column in np.transpose(A.nonzero()):
        for weight in 0, 1.001 * A[row, column]:
            changed = A.copy()
            changed[row, column] = weight
            assert nsc.as_graph(sp.csr_array(changed)).out_share is not None
    assert nsc.as_graph(sp.csr_array(np.roll(np.eye(5), 1, axis=0))).out_share is not None


def test_round_off_is_not_direction_but_a_real_difference_is():
    noisy = A * (1 + 1e-7 * np.random.default_rng(0).random(A.shape))
    assert dense(noisy) == pytest.approx(A, rel=1e-6)
    noisy[0, 1] *= 1.01
    assert "directed" in repr(nsc.as_graph(noisy))
    assert "directed" in repr(nsc.as_graph(np.triu(A)))


def test_missing_weights_count_as_one():
    G = nx.Graph([(0, 1, {"weight": 3}), (1, 2)])
    for held in G, to_igraph(G):
        assert dense(held).tolist() == [[0, 3, 0], [3, 0, 1], [0, 1, 0]]
    assert on_igraph.community_laplacian(to_igraph(G), 1, "weight").modularity == 0


def test_table_columns_are_matched_by_name():
    shuffled = pd.DataFrame(A).sample(frac=1, axis=1, random_state=0)
    for table in shuffled, shuffled.rename(columns=str), shuffled.convert_dtypes():
        assert (dense(table) == A).all()


def test_edge_lists():
    graph = nsc.from_edges(pd.Series(["b", "a", "b"]), ["a", "c", "b"], [1, 2, 4])
    assert list(graph.nodes) == ["b", "a", "c"] and list(graph.degrees()) == [9, 3, 2]
    assert list(nsc.from_edges(np.array([10**12, -1]), [5, 5]).nodes) == [-1, 5, 10**12]
    assert nsc.svd_ms(nsc.from_edges([0, 1], [0, 1], bipartite=True)).modularity == pytest.approx(
        0.5
    )


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, "2", 1j, [1]])
def test_bad_weights_name_the_edge(bad):
    G = nx.Graph([("a", "b", {"weight": 1}), ("b", "c", {"weight": bad})])
    with pytest.raises(nx.NetworkXError, match=r"\('b', 'c'\).*weight=None"):
        on_networkx.bethe_hessian_communities(G)
    with pytest.raises(ValueError, match=r"\(1, 2\)"):
        on_igraph.community_laplacian(ig.Graph([(0, 1), (1, 2)]), weights=[1, bad])
    assert nsc.leiden(G, weight=None).k == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: nsc.leiden(nx.path_graph(3), weight="wieght"), "No edge has.*'wieght'"),
        (lambda: on_igraph.community_ravasz(ig.Graph.Ring(3), "w"), "No edge has"),
        (lambda: on_igraph.community_ravasz(ig.Graph.Ring(3), [1]), "must have 3 values"),
        (lambda: nsc.leiden(sp.csr_array(-A)), r"Edge \(0, 1\) has weight -4"),
        (lambda: nsc.leiden(A[:3]), "svd_ms"),
        (lambda: nsc.leiden(pd.DataFrame({"from": [1], "to": [2]})), "from_edges"),
        (lambda: nsc.svd_ms(pd.DataFrame({"x": ["p"], "y": [2]})), r"\(0, 'x'\)"),
        (lambda: nsc.bethe_hessian(np.triu(A)), "no directed form"),
        (lambda: nsc.laplacian(A, 35), "k=35 is impossible"),
        (lambda: nsc.laplacian(A, 0), "k must be"),
        (lambda: nsc.laplacian(A, 2.5), "k must be"),
        (lambda: nsc.laplacian(A, cut="min"), "Unknown cut.*'ratio'"),
        (lambda: nsc.ravasz(A, "ward"), "Unknown linkage"),
        (lambda: nsc.leiden(A, resolution=-1), "resolution"),
        (lambda: nsc.leiden(A, effort=0), "effort"),
        (lambda: nsc.detect(A, "infomap"), "Unknown method.*'leiden'"),
        (lambda: nsc.detect(A, "louvain", k=3), "cannot honour the option 'k'"),
        (lambda: nsc.from_edges([1, np.nan], [2, 3]), "missing end"),
        (lambda: nsc.modularity(A, [0, 1]), "2 labels for 34"),
        (lambda: nsc.svd_ms(nx.Graph([(0, 1), (2, 3)])), "top_nodes="),
        (lambda: nsc.svd_ms(nx.path_graph("abc"), top_nodes="ab"), r"\('a', 'b'\) joins"),
    ],
)
def test_errors_say_what_is_wrong(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_hosts_keep_their_conventions_for_errors():
    with pytest.raises(nx.NetworkXNotImplemented):
        on_networkx.laplacian_communities(nx.DiGraph([(0, 1)]))
    with pytest.raises(nx.AmbiguousSolution):
        on_networkx.svd_ms_communities(nx.Graph([(0, 1), (2, 3)]))
    with pytest.warns(RuntimeWarning, match="directions are ignored"):
        assert len(on_igraph.community_laplacian(ig.Graph.Ring(8, directed=True), 2)) == 2
    with pytest.raises(TypeError, match="Cannot read a str"):
        nsc.leiden("graph.gml")


@pytest.mark.filterwarnings("ignore")  # The readers remark on these files.
def test_published_one_mode_files(data, tmp_path):
    raw = data / "raw"
    airports = tmp_path / "airports.graphml"
    airports.write_bytes(gzip.decompress((raw / "openflights_usa.graphml.gz").read_bytes()))
    string = pd.read_csv(raw / "string_interactions.tsv", sep="\t")
    ends = string.iloc[:, 0], string.iloc[:, 1]
    blogs = (raw / "polblogs.gml").read_text().replace("directed 1", "directed 1 multigraph 1")
    pairs = [
        (nx.read_gml(raw / "football.gml"), ig.read(raw / "football.gml")),
        (nx.parse_gml(blogs, label="id"), ig.read(raw / "polblogs.gml")),
        (nx.read_graphml(airports), ig.read(airports)),
        (nx.from_pandas_edgelist(string, *string.columns[:2]), nsc.from_edges(*ends)),
        (
            nx.Graph(scipy.io.mmread(raw / "chesapeake.mtx")),
            scipy.io.mmread(raw / "chesapeake.mtx"),
        ),
    ]
    for G, other in pairs:
        found = nsc.leading_eigenvector(G)
        assert found.modularity == pytest.approx(nx.community.modularity(G, found.communities))
        assert nsc.leading_eigenvector(other).modularity == pytest.approx(
            found.modularity, abs=1e-3
        )


@pytest.mark.parametrize("name", ["small1976.csv", "PaulRevereAppD.csv", "nr_admat_dgc.txt"])
def test_published_tables_match_their_edge_lists(data, name):
    table = pd.read_csv(data / "raw" / name, sep="," if "csv" in name else "\t", index_col=0)
    G = nx.Graph()
    G.add_nodes_from([*table.index, *table.columns])
    G.add_weighted_edges_from((*ends, w) for ends, w in table.stack().items() if w)
    found = nsc.svd_ms(table)
    assert found.communities == nsc.svd_ms(G, top_nodes=table.index).communities
    listed = {
        "small1976.csv": ("pollinator_small1976", True),
        "nr_admat_dgc.txt": ("drug_target_nuclear_receptor",),
    }
    if name in listed:
        assert found.modularity == pytest.approx(nsc.svd_ms(bipartite(*listed[name])).modularity)


@pytest.mark.filterwarnings("ignore")
def test_two_mode_pajek_files_match_their_edge_lists(data, tmp_path):
    divorce = ig.read(data / "raw" / "divorce.net")
    listed = nsc.from_edges(*np.sort(divorce.get_edgelist()).T, bipartite=True)
    found = on_igraph.community_svd_ms(divorce)
    assert found.barber_modularity == pytest.approx(nsc.svd_ms(listed).modularity)

    path = tmp_path / "Scotland.net"  # igraph reads only UTF-8.
    path.write_text((data / "raw" / "Scotland.net").read_text("latin-1"), "utf-8")
    scotland = ig.read(path)  # Its header lacks the split: 108 firms.
    with pytest.raises(ValueError, match="types="):
        on_igraph.community_svd_ms(scotland)
    found = on_igraph.community_svd_ms(scotland, types=np.arange(244) >= 108)
    G = nx.read_pajek(path)
    by_networkx = nsc.svd_ms(G, top_nodes=list(G)[:108], weight=None)
    assert as_set([list(G)[v] for v in c] for c in found) == as_set(by_networkx.communities)
    assert found.barber_modularity == pytest.approx(
        nsc.svd_ms(bipartite("scotland")).modularity, abs=1e-3
    )


@pytest.mark.parametrize(
    "name", ["yeast_vonmering", "pgp", "condmat2003_lcc", "ctd_chemical_disease"]
)
def test_real_networks_through_both_adapters(data, name):
    methods = [method for method in ADAPTED if method != "svd_ms"]
    if name.startswith("ctd"):
        G, methods = nx.bipartite.from_biadjacency_matrix(bipartite(name)), [*methods, "svd_ms"]
    else:
        G = nx.Graph(unipartite(name)[0])
    g = ig.Graph(
        len(G), list(G.edges), vertex_attrs={"type": [side for _, side in G.nodes("bipartite")]}
    )
    for method in methods:
        found = getattr(on_igraph, f"community_{method}")(g)
        found = found.as_clustering() if method == "ravasz" else found
        assert as_set(found) == as_set(getattr(on_networkx, f"{method}_communities")(G))
        assert found.modularity > 0.1
