"""The NetworkX backend against NetworkX, conversion included."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import mean
from typing import Any

import networkx as nx

from benchmarks.measure import geometric_mean, limited, markdown, timed, to_networkx
from benchmarks.networks import bipartite, planted, unipartite

OURS = {"backend": "spectral_comm"}
FIEDLER_GRAPHS = ["pgp", "condmat2003_lcc", "power_grid", "pubmed", "road_luxembourg"]


def _communities(
    name: str, G: Any, function: Callable[..., Any], seeds: list[dict[str, int]], **options: Any
) -> dict[str, Any]:
    row = {"function": function.__name__, "graph": name, "edges": G.size(), "runs": len(seeds)}
    for who, backend in ("", OURS), ("NetworkX ", {}):
        runs = [timed(partial(function, G, **seed, **options, **backend)) for seed in seeds]
        row[f"{who}s"] = min(run.seconds for run in runs)
        row[f"{who}Q"] = mean(nx.community.modularity(G, run.result, **OURS) for run in runs)
    return row | {"speed-up": row["NetworkX s"] / row["s"]}


def _fiedler(name: str) -> dict[str, Any]:
    G = to_networkx(unipartite(name)[0])
    ours = timed(partial(nx.algebraic_connectivity, G, seed=0, **OURS), 2)
    row = {"graph": name, "value": f"{ours.result:.9g}", "s": ours.seconds, "NetworkX s": 15.0}
    for method in "lobpcg", "tracemin_lu", "lanczos", "tracemin_pcg":
        # A method is stopped once it cannot be the best. It must be right to count.
        run = limited(
            partial(nx.algebraic_connectivity, G, method=method, seed=0), row["NetworkX s"] + 0.1
        )
        if (
            isinstance(run.result, float)
            and abs(run.result / ours.result - 1) < 1e-3
            and run.seconds < row["NetworkX s"]
        ):
            row |= {"NetworkX s": run.seconds, "its best method": method}
    return row | {"speed-up": row["NetworkX s"] / ours.seconds}


def _speed_ups(G: Any, B: Any) -> dict[str, float]:
    parts = nx.community.louvain_communities(G, seed=0, **OURS)
    top = [node for node, side in B.nodes("bipartite") if side == 0]
    calls = {
        "louvain_communities": partial(nx.community.louvain_communities, G, seed=0),
        "leiden_communities": partial(
            nx.community.leiden_communities, G, metric="modularity", seed=0
        ),
        "greedy_modularity_communities": partial(nx.community.greedy_modularity_communities, G),
        "modularity": partial(nx.community.modularity, G, parts),
        "bipartite.modularity": partial(nx.bipartite.modularity, B, [set(B)], top),
        "directed_modularity_matrix": partial(nx.directed_modularity_matrix, G.to_directed()),
    }
    for name in (
        "laplacian_matrix",
        "normalized_laplacian_matrix",
        "modularity_matrix",
        "bethe_hessian_matrix",
    ):
        calls[name] = partial(getattr(nx, name), G)
    for name in "fiedler_vector", "spectral_bisection", "spectral_ordering":
        calls[name] = partial(getattr(nx, name), G, method="tracemin_lu", seed=0)
    repeats = 20 if len(G) < 100 else 2
    return {
        name: timed(call, repeats).seconds / timed(partial(call, **OURS), repeats).seconds
        for name, call in calls.items()
    }


def run() -> Iterator[str]:
    small = _speed_ups(nx.karate_club_graph(), nx.davis_southern_women_graph())
    medium = _speed_ups(
        to_networkx(unipartite("email_urv")[0]),
        nx.bipartite.from_biadjacency_matrix(bipartite("ecoli_reaction_metabolite")),
    )
    large = {
        "email_enron": to_networkx(unipartite("email_enron")[0]),
        "planted": to_networkx(planted(20_000, 30, 16, 0.3, tail=2)[0]),
    }
    seeds, community = [{"seed": seed} for seed in range(3)], nx.community
    pgp = to_networkx(unipartite("pgp")[0])
    rows = [_communities(*case, community.louvain_communities, seeds) for case in large.items()]
    rows += [
        _communities(
            "email_enron",
            large["email_enron"],
            community.leiden_communities,
            seeds[:1],
            metric="modularity",
        ),
        _communities("pgp", pgp, community.greedy_modularity_communities, [{}]),
    ]
    yield "## Communities"
    yield markdown(rows)

    rows = [_fiedler(name) for name in FIEDLER_GRAPHS]
    yield "## `algebraic_connectivity`"
    yield (
        f"{geometric_mean(row['speed-up'] for row in rows):.1f}x NetworkX's best method for each "
        "graph (geometric mean)."
    )
    yield markdown(rows)

    yield "## Speed-up on small graphs"
    yield "Under backend priority, the calls that would lose are left to NetworkX."
    yield markdown(
        {"function": name, "80 edges": small[name], "5,000 to 10,000 edges": medium[name]}
        for name in small
    )
