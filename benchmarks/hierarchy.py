"""Ravasz hierarchies and co-expression modules."""

from collections.abc import Iterator
from typing import Any

import fastcluster
import numpy as np
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score as ari

import nx_spectral_comm as nsc
from benchmarks.measure import markdown, measure
from benchmarks.networks import expression, planted, unipartite
from benchmarks.r_answers import run_r


def dense_tree(A: Any) -> Any:
    degrees, overlap = A.sum(axis=1), (A @ A + A).toarray()
    overlap /= np.minimum.outer(degrees, degrees) + 1 - A.toarray()
    return fastcluster.linkage(
        1 - squareform(overlap, checks=False), "average", preserve_input=False
    )


def _tree(name: str, A: Any, repeats: int = 1) -> dict[str, Any]:
    run = measure(lambda: nsc.ravasz(A).cut().modularity, repeats)
    return {"input": name, "s": run.seconds, "MiB": run.mebibytes, "Q": run.result}


def _modules(genes: int, against_r: bool) -> dict[str, Any]:
    X = expression(genes, 130, genes // 300)
    run = measure(lambda: nsc.coexpression_modules(X))
    row = {"genes": genes, "s": run.seconds, "MiB": run.mebibytes, "modules": run.result.k}
    if against_r:
        labels, seconds = run_r(X, "pipeline")
        row |= {
            "R s": seconds,
            "speed-up": seconds / run.seconds,
            "ARI": ari(labels["merged"], run.result.labels),
        }
    return row


def run() -> Iterator[str]:
    A = planted(20_000, 10, 10, 0.35, tail=2)[0]
    ours, dense = _tree("planted, 20,000 nodes", A, 3), measure(lambda: dense_tree(A))
    cut = nsc.Dendrogram(
        linkage=dense.result, nodes=range(20_000), method="", graph=nsc.as_graph(A)
    ).cut()
    yield "## `ravasz`: the tree and its best cut"
    yield (
        f"At 20,000 nodes it is {dense.seconds / ours['s']:.0f}x as fast as the dense overlap and "
        "fastcluster. Ties are broken differently, so Q differs."
    )
    yield markdown(
        [
            ours,
            {
                "input": "the same, dense, with fastcluster",
                "s": dense.seconds,
                "MiB": dense.mebibytes,
                "Q": cut.modularity,
            },
            _tree("planted, 500,000 nodes", planted(500_000, 10, 10, 0.35, tail=2)[0]),
            _tree("web_notredame", unipartite("web_notredame")[0]),
        ]
    )
    nsc.coexpression_modules(expression(300, 30, 3))
    yield "## `coexpression_modules` against R's WGCNA on OpenBLAS, 130 samples"
    yield markdown([_modules(3600, True), _modules(10_000, True), _modules(20_000, False)])
