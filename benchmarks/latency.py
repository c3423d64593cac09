"""Start-up, and calls on small graphs."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import igraph as ig
import networkx as nx

import nx_spectral_comm as nsc
from benchmarks.measure import markdown, timed
from nx_spectral_comm.adapters.igraph import community_leading_eigenvector

KARATE = "import networkx as nx; G = nx.karate_club_graph(); "
OURS = KARATE + "import nx_spectral_comm as nsc; nsc.bethe_hessian(G)"
THEIRS = KARATE + (
    "from sklearn.cluster import spectral_clustering; "
    "spectral_clustering(nx.to_numpy_array(G), n_clusters=2)"
)
QUICKSTART = Path(__file__).parent.parent / "docs" / "examples" / "quickstart.py"


def _process(*arguments: object, repeats: int = 1, **environment: str) -> float:
    command = [sys.executable, *map(str, arguments)]
    call = partial(
        subprocess.run, command, env=os.environ | environment, capture_output=True, check=True
    )
    return timed(call, repeats).seconds


def run() -> Iterator[str]:
    with tempfile.TemporaryDirectory() as empty:
        first = _process(QUICKSTART, NUMBA_CACHE_DIR=empty)
    yield "## A new process"
    yield markdown(
        [
            {"task": "the quickstart, compiling everything it needs", "s": first},
            {"task": "cluster karate with `bethe_hessian`", "s": _process("-c", OURS, repeats=3)},
            {"task": "cluster karate with scikit-learn", "s": _process("-c", THEIRS, repeats=3)},
        ]
    )

    g, G = ig.Graph.Famous("Zachary"), nx.karate_club_graph()
    A = nx.to_scipy_sparse_array(G, weight=None)
    calls = {
        "igraph's leading eigenvector": lambda: g.community_leading_eigenvector(),
        "`leading_eigenvector`, `refine=False`, from an array": lambda: nsc.leading_eigenvector(
            A, refine=False
        ),
        "the same, from and to igraph": lambda: community_leading_eigenvector(g, refine=False),
        "`bethe_hessian`, `refine=False`": lambda: nsc.bethe_hessian(A, refine=False),
    }
    for method in (
        "leading_eigenvector",
        "bethe_hessian",
        "laplacian",
        "non_backtracking",
        "leiden",
        "ravasz",
    ):
        calls[f"`{method}`"] = partial(nsc.detect, A, method)
    yield "## A warm call on karate"
    yield markdown(
        {"call": name, "ms": 1000 * timed(call, 100).seconds, "Q": call().modularity}
        for name, call in calls.items()
    )
