"""Every method on several kinds of graph, with default settings."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import igraph as ig
import networkx as nx
import numpy as np
import scipy.sparse as sp

import nx_spectral_comm as nsc
from benchmarks.measure import limited, markdown, timed, to_networkx
from benchmarks.networks import planted, simple_graph, unipartite

SPECTRAL = [
    "leading_eigenvector",
    "multiway_spectral",
    "laplacian",
    "bethe_hessian",
    "non_backtracking",
]
OTHERS = ["louvain", "leiden", "ravasz", "greedy_modularity"]
LIMIT = 6


def graphs(edges: int) -> dict[str, Any]:
    rng, side = np.random.default_rng(0), int((edges / 2) ** 0.5)
    grid = np.arange(side**2).reshape(side, side)
    ends = np.append(grid[:-1], grid[:, :-1]), np.append(grid[1:], grid[:, 1:])
    kept = rng.random(len(ends[0])) < 0.6
    group = rng.integers(5, size=2 * side)
    dense = np.triu(rng.random((2 * side,) * 2) * (1 + (group == group[:, None])), 1)
    members = rng.integers(edges // 2, size=edges)
    return {
        "planted": planted(edges // 5, 8, 10, 0.3, seed=7)[0],
        "attachment": simple_graph(
            *np.transpose(ig.Graph.Barabasi(edges // 4, 4).get_edgelist()), edges // 4
        ),
        "mesh": simple_graph(*ends, side**2),
        "road-like": simple_graph(ends[0][kept], ends[1][kept], side**2),
        "dense weighted": sp.csr_array(dense + dense.T),
        "small components": simple_graph(
            members, members // 12 * 12 + rng.integers(12, size=edges), edges // 2 + 12
        ),
    }


def _quality(A: Any, method: str) -> float:
    return nsc.detect(A, method).modularity


def _cell(A: Any, method: str) -> str:
    call = partial(_quality, A, method)
    run = timed(call) if A.nnz < 300_000 else limited(call, LIMIT)
    return f"{run.seconds:.2g} ({run.result:.2f})" if isinstance(run.result, float) else run.result


def _against_louvain(name: str) -> dict[str, Any]:
    G = to_networkx(unipartite(name)[0])
    louvain = timed(partial(nx.community.louvain_communities, G, seed=0))
    row = {
        "network": name,
        "NetworkX's Louvain": f"{louvain.seconds:.2g} ({nsc.modularity(G, louvain.result):.2f})",
    }
    runs = {method: timed(partial(_quality, G, method)) for method in SPECTRAL}
    return row | {method: f"{run.seconds:.2g} ({run.result:.2f})" for method, run in runs.items()}


def run() -> Iterator[str]:
    yield f"Each cell has seconds, and modularity in brackets. A timeout is more than {LIMIT} s."
    yield "## From a NetworkX graph, beside NetworkX's Louvain"
    yield markdown(
        map(_against_louvain, ["pgp", "pubmed", "as_22july06", "mesh_4elt", "condmat2003_lcc"])
    )
    for edges in 100, 10_000, 100_000:
        yield f"## About {edges:,} edges, from an array"
        kinds = graphs(edges)
        yield markdown(
            {"method": method} | {kind: _cell(A, method) for kind, A in kinds.items()}
            for method in SPECTRAL + OTHERS
        )
