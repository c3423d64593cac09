"""The methods as igraph functions, returning igraph's own result types.

As in igraph, `weights` is an attribute name or a sequence, and None means unweighted. A method
with no directed form warns and ignores direction. Each clustering has a ``strength`` list, and
the other options are those of the core function of the same name.
"""

import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

import igraph as ig
import numpy as np

import nx_spectral_comm as nsc
from nx_spectral_comm.adapters.hosts import finish_installing
from nx_spectral_comm.adapters.keywords import (
    BetheHessianOptions,
    LaplacianOptions,
    ModularityOptions,
    Options,
)
from nx_spectral_comm.graphs.checks import missing_attribute
from nx_spectral_comm.graphs.edges import from_positions
from nx_spectral_comm.graphs.graph import Graph, Nodes
from nx_spectral_comm.methods.ravasz import Linkage
from nx_spectral_comm.options import python_entropy
from nx_spectral_comm.results.partition import Partition


def _per_item(items: Any, values: Any, argument: str) -> list[Any]:
    """An attribute of the vertices or edges, given by name or as a sequence."""
    if isinstance(values, str):
        if values in items.attributes() or len(items) == 0:
            return list(items[values]) if len(items) else []
        if argument == "weights":
            raise missing_attribute(values, items.attributes())
        raise ValueError(f"{argument}={values!r} is not a vertex attribute. Pass one, or a list.")
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
    if len(listed) != len(items):
        raise ValueError(f"{argument} must have {len(items)} values, not {len(listed)}.")
    return listed


def _weights(graph: Any, weights: Any) -> list[Any] | None:
    if weights is None:
        return None
    values = _per_item(graph.es, weights, "weights")
    return [1 if value is None else value for value in values] if None in values else values


def _names(graph: Any) -> Nodes:
    names = graph.vs["name"] if "name" in graph.vertex_attributes() else []
    return names if len(set(names)) == graph.vcount() else range(graph.vcount())


def _read(graph: Any, weights: list[Any] | None, directed: bool, types: Any = None) -> Graph:
    ends = np.fromiter(chain.from_iterable(graph.get_edgelist()), np.int32, 2 * graph.ecount())
    read = from_positions(ends[::2], ends[1::2], weights, _names(graph), directed=directed)
    sides = None if types is None else np.array(_per_item(graph.vs, types, "types"), bool)
    return replace(read, sides=sides, entropy=python_entropy)


def _own_types(graph: Any) -> str | None:
    has_types = "type" in graph.vertex_attributes() and set(graph.vs["type"]) <= {False, True}
    return "type" if has_types else None


def to_graph(graph: Any, weight: Any, bipartite: bool) -> Graph:
    if isinstance(weight, str) and weight == "weight" and weight not in graph.edge_attributes():
        weight = None
    types = _own_types(graph) if bipartite else None
    return _read(graph, _weights(graph, weight), graph.is_directed(), types)


def _undirected(graph: Any, weights: list[Any] | None, types: Any = None) -> Graph:
    if graph.is_directed():
        message = "This method was developed for undirected graphs: edge directions are ignored."
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    return _read(graph, weights, False, types)


def _clustering(
    graph: Any, weights: list[Any] | None, found: Partition, options: Any, **more: Any
) -> Any:
    return ig.VertexClustering(
        graph,
        found.labels.tolist(),
        params={"strength": found.strength.tolist(), **more},
        modularity_params={"weights": weights, "resolution": options.get("resolution", 1)},
    )


def community_leading_eigenvector(
    graph: Any,
    clusters: int | None = None,
    weights: Any = None,
    arpack_options: Any = None,
    **options: Unpack[ModularityOptions],
) -> Any:
    """Newman's spectral modularity: see `nx_spectral_comm.leading_eigenvector`.

    As in igraph, `clusters` is an upper bound. ARPACK is not used, so its options have no effect.
    """
    weights = _weights(graph, weights)
    read = _read(graph, weights, graph.is_directed())
    found = nsc.leading_eigenvector(read, **options)
    if clusters is not None and 0 <= clusters < found.k:
        found = nsc.leading_eigenvector(read, clusters, **options)
    return _clustering(graph, weights, found, options)


def community_multiway_spectral(
    graph: Any,
    clusters: int | None = None,
    weights: Any = None,
    **options: Unpack[ModularityOptions],
) -> Any:
    """Vector partitioning: see `nx_spectral_comm.multiway_spectral`."""
    weights = _weights(graph, weights)
    found = nsc.multiway_spectral(_read(graph, weights, graph.is_directed()), clusters, **options)
    return _clustering(graph, weights, found, options)


def community_laplacian(
    graph: Any,
    clusters: int | None = None,
    weights: Any = None,
    **options: Unpack[LaplacianOptions],
) -> Any:
    """Laplacian clustering: see `nx_spectral_comm.laplacian`."""
    weights = _weights(graph, weights)
    found = nsc.laplacian(_undirected(graph, weights), clusters, **options)
    return _clustering(graph, weights, found, options)


def community_bethe_hessian(
    graph: Any,
    clusters: int | None = None,
    weights: Any = None,
    **options: Unpack[BetheHessianOptions],
) -> Any:
    """Clustering for sparse graphs: see `nx_spectral_comm.bethe_hessian`."""
    weights = _weights(graph, weights)
    found = nsc.bethe_hessian(_undirected(graph, weights), clusters, **options)
    return _clustering(graph, weights, found, options)


def community_non_backtracking(
    graph: Any, clusters: int | None = None, weights: Any = None, **options: Unpack[Options]
) -> Any:
    """Clustering by non-backtracking walks: see `nx_spectral_comm.non_backtracking`."""
    weights = _weights(graph, weights)
    found = nsc.non_backtracking(_undirected(graph, weights), clusters, **options)
    return _clustering(graph, weights, found, options)


def community_svd_ms(
    graph: Any,
    clusters: int | None = None,
    weights: Any = None,
    *,
    types: Any = None,
    **options: Unpack[ModularityOptions],
) -> Any:
    """Communities of a bipartite graph: see `nx_spectral_comm.svd_ms`.

    `types` is a vertex attribute or a sequence, False for the rows. The result's ``modularity``
    is Newman's, as always in igraph; ``barber_modularity`` is what was maximised.
    """
    weights = _weights(graph, weights)
    read = _undirected(graph, weights, _own_types(graph) if types is None else types)
    found = nsc.svd_ms(read, clusters, **options)
    return _clustering(graph, weights, found, options, barber_modularity=found.modularity)


def community_ravasz(graph: Any, weights: Any = None, *, linkage: Linkage = "average") -> Any:
    """The overlap hierarchy, as a ``VertexDendrogram``: see `nx_spectral_comm.ravasz`."""
    weights = _weights(graph, weights)
    tree = nsc.ravasz(_undirected(graph, weights), linkage)
    merges = list(map(tuple, tree.linkage[:, :2].astype(int).tolist()))
    return ig.VertexDendrogram(graph, merges, tree.cut().k, modularity_params={"weights": weights})


def community_detect(graph: Any, method: str, weights: Any = None, **options: Any) -> Any:
    """Any registered method by name, a plugin's too: see `nx_spectral_comm.detect`."""
    weights = _weights(graph, weights)
    read = _read(graph, weights, graph.is_directed(), _own_types(graph))
    return _clustering(graph, weights, nsc.detect(read, method, **options), options)


_METHODS: tuple[Callable[..., Any], ...] = (
    community_leading_eigenvector,
    community_multiway_spectral,
    community_laplacian,
    community_bethe_hessian,
    community_non_backtracking,
    community_svd_ms,
    community_ravasz,
    community_detect,
)


def install(replace: bool) -> None:
    for method in _METHODS:
        is_replaced = replace and method is community_leading_eigenvector
        if is_replaced or not hasattr(ig.Graph, method.__name__):
            setattr(ig.Graph, method.__name__, method)


finish_installing("igraph")
