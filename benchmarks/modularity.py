"""Modularity on real networks, unweighted."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import networkit as nk
import numpy as np
import scipy.sparse as sp
import vieclus

import nx_spectral_comm as nsc
from benchmarks.measure import geometric_mean, limited, markdown, measure, timed, to_igraph
from benchmarks.networks import table, unipartite
from nx_spectral_comm.adapters.igraph import community_leading_eigenvector

LARGE = 20_000
SEEDS, SEEDS_IF_SMALL = 6, 30


def _default(reference: Any, A: Any) -> dict[str, Any]:
    g = to_igraph(A)
    ours = measure(lambda: community_leading_eigenvector(g).modularity)
    theirs = limited(lambda: g.community_leading_eigenvector().modularity, 30)
    return {
        "network": reference.name,
        "edges": A.nnz // 2,
        "Q": ours.result,
        "s": ours.seconds,
        "MiB": ours.mebibytes,
        "igraph Q": theirs.result,
        "igraph s": theirs.seconds,
        "speed-up": theirs.seconds / ours.seconds,
        "Leiden x10 Q": reference.igraph_leiden_10,
    }


def _effort(reference: Any, A: Any) -> dict[str, Any]:
    ours = measure(lambda: nsc.leading_eigenvector(A, effort=10).modularity)
    arrays = [np.asarray(a, np.int32) for a in (np.ones(A.shape[0]), A.indptr, A.data, A.indices)]
    theirs = timed(lambda: vieclus.cluster(*arrays, time_limit=reference.vieclus_s)[1])
    return {
        "network": reference.name,
        "Q": ours.result,
        "s": ours.seconds,
        "VieClus Q": nsc.modularity(A, np.array(theirs.result)),
        "VieClus s": theirs.seconds,
        "VieClus recorded Q": reference.vieclus,
        "time limit": reference.vieclus_s,
    }


def _plm(A: Any) -> Any:
    ends = tuple(end.astype(np.uint64) for end in sp.triu(A).nonzero())
    detector = nk.community.PLM(nk.GraphFromCoo(ends, n=A.shape[0]), refine=True).run()
    return detector.getPartition().getVector()


def _leiden(reference: Any, A: Any) -> dict[str, Any]:
    g, row = to_igraph(A), {"network": reference.name, "edges": A.nnz // 2}
    seeds = SEEDS if A.nnz >= 2 * LARGE else SEEDS_IF_SMALL
    for name, call in {
        "": lambda seed: nsc.leiden(A, seed=seed).labels,
        "igraph ": lambda _: g.community_leiden("modularity").membership,
        "PLM ": lambda _: _plm(A),
    }.items():
        runs = [timed(partial(call, seed)) for seed in range(seeds)]
        row[f"{name}Q"] = np.mean([nsc.modularity(A, np.array(run.result)) for run in runs])
        row[f"{name}s"] = np.median([run.seconds for run in runs])
    return row | {"speed-up": row["igraph s"] / row["s"]}


def run() -> Iterator[str]:
    networks = [
        (row, unipartite(row.name)[0]) for row in table("reference_modularity.tsv").itertuples()
    ]
    networks.sort(key=lambda pair: pair[1].nnz)

    rows = [_default(*network) for network in networks]
    reached = sum(row["Q"] >= row["Leiden x10 Q"] - 3e-4 for row in rows)
    gain = geometric_mean(row["speed-up"] for row in rows if row["edges"] >= LARGE)
    yield "## `leading_eigenvector` against igraph's, on an igraph graph"
    yield (
        "Q is within 0.0003 of the recorded ten iterations of igraph's Leiden, or above, on "
        f"{reached} "
        f"of {len(rows)}. From {LARGE:,} edges the speed-up is {gain:.1f}x (geometric mean; a "
        "timeout "
        "counts as 30 s, and errors are left out)."
    )
    yield markdown(rows)

    rows = [_effort(*network) for network in networks]
    in_time = [row for row in rows if row["s"] <= row["time limit"] / 2]
    recorded, here = (
        sum(row["Q"] >= row[key] - 1e-6 for row in in_time)
        for key in ("VieClus recorded Q", "VieClus Q")
    )
    yield "## `effort=10` against VieClus"
    yield (
        f"In at most half of VieClus's time limit, it reaches the recorded Q on {recorded} of "
        f"{len(rows)}, and that of the run beside it on {here}."
    )
    yield markdown(rows)

    rows = [_leiden(*network) for network in networks]
    yield "## `leiden` against igraph's Leiden and NetworKit's PLM"
    yield (
        f"Mean Q and median time of {SEEDS} runs ({SEEDS_IF_SMALL} under {LARGE:,} edges). igraph "
        "starts from its own graph, and the others from a sparse array."
    )
    for label, part in (
        ("All networks", rows),
        (f"From {LARGE:,} edges", [r for r in rows if r["edges"] >= LARGE]),
    ):
        yield (
            f"{label}: {geometric_mean(r['speed-up'] for r in part):.2f}x igraph's speed, "
            "with mean Q "
            f"{np.mean([r['Q'] - r['igraph Q'] for r in part]):+.4f}; "
            f"{geometric_mean(r['PLM s'] / r['s'] for r in part):.2f}x PLM's, with "
            f"{np.mean([r['Q'] - r['PLM Q'] for r in part]):+.4f}."
        )
    yield markdown(rows)
