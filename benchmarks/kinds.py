"""Every graph function on six kinds of small graph, through each interface."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

import nx_spectral_comm as nsc
from benchmarks.measure import Run, markdown, timed, to_igraph, to_networkx
from benchmarks.networks import kinds_of_graph, unipartite

SPECTRAL = [
    "leading_eigenvector",
    "multiway_spectral",
    "laplacian",
    "bethe_hessian",
    "non_backtracking",
]
BIPARTITE = ["svd_ms", "brim", "barber_modularity"]
REAL = [
    "pgp",
    "yeast_genetic_costanzo",
    "pubmed",
    "mesh_4elt",
    "political_retweets",
    "as_22july06",
    "as_countries",
    "condmat2003_lcc",
    "road_luxembourg",
    "astro_ph",
]
LEGEND = (
    "A cell has the seconds from an array / igraph / NetworkX, and modularity in brackets. The "
    "bipartite functions read the adjacency of a graph half the size as a biadjacency."
)


def _modularity(method: str, G: Any) -> float:
    return nsc.detect(G, method).modularity


def _unscored(function: Callable[[Any], Any], G: Any) -> None:
    function(G)


def _score(function: Callable[[Any, Any], float], G: Any, bipartite: bool) -> None:
    graph = nsc.as_graph(G, bipartite=bipartite)
    function(graph, np.arange(len(graph)) % 10)


METHODS = [*SPECTRAL, "louvain", "leiden", "ravasz", "greedy_modularity", "svd_ms", "brim"]
FUNCTIONS: dict[str, Callable[[Any], float | None]] = {
    **{method: partial(_modularity, method) for method in METHODS},
    "fiedler": partial(_unscored, nsc.fiedler),
    "topological_overlap": partial(_unscored, nsc.topological_overlap),
    "clustering_by_degree": partial(_unscored, nsc.clustering_by_degree),
    "modularity": partial(_score, nsc.modularity, bipartite=False),
    "barber_modularity": partial(_score, nsc.barber_modularity, bipartite=True),
}


Pair = tuple[Any, Any]  # An adjacency and a biadjacency.


def pairs(edges: int) -> Iterator[tuple[str, Pair]]:
    for (kind, A), (_, half) in zip(kinds_of_graph(edges), kinds_of_graph(edges // 2)):
        yield kind, (A, half)


def interfaces(A: Any, bipartite: bool) -> list[Any]:
    """The graph as an array, and in igraph and NetworkX."""
    return [A, to_igraph(A, bipartite), to_networkx(A, bipartite)]


def cell(runs: list[Run]) -> str:
    times = (run.result if isinstance(run.result, str) else f"{run.seconds:.2g}" for run in runs)
    quality = f" ({runs[0].result:z.2f})" if isinstance(runs[0].result, float) else ""
    return " / ".join(times) + quality


def column(
    pair: Pair, forms: Callable[[Any, bool], list[Any]], time: Callable[[str, list[Any]], list[Run]]
) -> dict[str, list[Run]]:
    """Each function's runs, as `time` makes them on the `forms` of one kind of graph."""
    runs = {}
    for A, bipartite in zip(pair, (False, True)):
        inputs = forms(A, bipartite)
        names = [name for name in FUNCTIONS if (name in BIPARTITE) == bipartite]
        runs |= {name: time(name, inputs) for name in names}
    return runs


def table(columns: dict[str, dict[str, list[Run]]]) -> str:
    return markdown(
        {"function": name} | {kind: cell(runs[name]) for kind, runs in columns.items()}
        for name in FUNCTIONS
    )


def _best_of_two(name: str, inputs: list[Any]) -> list[Run]:
    return [timed(partial(FUNCTIONS[name], G), 2) for G in inputs]


def _against_louvain(name: str) -> dict[str, Any]:
    """Louvain's time depends much on its seed, so all take the median of three."""
    G = to_networkx(unipartite(name)[0])
    calls = {"NetworkX's Louvain": nx.community.louvain_communities}
    calls |= {method: getattr(nsc, method) for method in SPECTRAL}
    row = {"network": name}
    for label, call in calls.items():
        runs = [timed(partial(call, G, seed=seed)) for seed in range(3)]
        quality = np.mean([nsc.modularity(G, run.result) for run in runs])
        row[label] = cell([Run(quality, np.median([run.seconds for run in runs]))])
    return row


def run() -> Iterator[str]:
    yield "## From a NetworkX graph of 20,000 edges or more, beside NetworkX's Louvain"
    yield "Median seconds of three seeds, and mean modularity in brackets."
    yield markdown(map(_against_louvain, REAL))
    for edges in 100, 10_000:
        yield f"## About {edges:,} edges\n\n{LEGEND}"
        yield table({kind: column(pair, interfaces, _best_of_two) for kind, pair in pairs(edges)})
