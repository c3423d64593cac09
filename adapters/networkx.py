"""The methods as NetworkX functions.

Each takes a graph and returns a list of sets that covers every node, largest first. It accepts
``backend=``, raises NetworkX's exceptions, and has the options of the core function of its name.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypedDict, TypeVar, Unpack, cast

import networkx as nx

import nx_spectral_comm as nsc
from nx_spectral_comm.adapters.backend.info import OWN_PREFIX
from nx_spectral_comm.adapters.hosts import finish_installing
from nx_spectral_comm.adapters.keywords import (
    BetheHessianOptions,
    LaplacianOptions,
    ModularityOptions,
    Options,
)
from nx_spectral_comm.errors import AmbiguousSidesError, DirectedGraphError
from nx_spectral_comm.methods.ravasz import Linkage

F = TypeVar("F", bound=Callable[..., Any])
Communities = list[set[Hashable]]

_NEW_FUNCTIONS: dict[str, Callable[..., Any]] = {}


class _Dispatch(TypedDict, total=False):
    backend: str | None  # The dispatcher takes this before the function is called.


class _Options(Options, _Dispatch): ...


class _ModularityOptions(ModularityOptions, _Dispatch): ...


class _LaplacianOptions(LaplacianOptions, _Dispatch): ...


class _BetheHessianOptions(BetheHessianOptions, _Dispatch): ...


@contextmanager
def networkx_errors() -> Iterator[None]:
    try:
        yield
    except DirectedGraphError as error:
        raise nx.NetworkXNotImplemented(str(error)) from None
    except AmbiguousSidesError as error:
        raise nx.AmbiguousSolution(str(error)) from None
    except (ValueError, ArithmeticError) as error:
        raise nx.NetworkXError(str(error)) from error


def _communities(method: Callable[..., nsc.Partition], *args: Any, **options: Any) -> Communities:
    with networkx_errors():
        return method(*args, **options).communities


def _dispatched(function: F) -> F:
    name = OWN_PREFIX + function.__name__
    nx.utils.backends._registered_algorithms.pop(name, None)  # Left by an earlier import.
    wrapper = nx._dispatchable(function, name=name)
    _NEW_FUNCTIONS[function.__name__] = wrapper
    return cast(F, wrapper)


@_dispatched
def leading_eigenvector_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    **options: Unpack[_ModularityOptions],
) -> Communities:
    """Newman's spectral modularity: see `nx_spectral_comm.leading_eigenvector`."""
    return _communities(nsc.leading_eigenvector, G, k, weight=weight, **options)


@_dispatched
def multiway_spectral_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    **options: Unpack[_ModularityOptions],
) -> Communities:
    """Vector partitioning: see `nx_spectral_comm.multiway_spectral`."""
    return _communities(nsc.multiway_spectral, G, k, weight=weight, **options)


@_dispatched
def laplacian_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    **options: Unpack[_LaplacianOptions],
) -> Communities:
    """Laplacian clustering: see `nx_spectral_comm.laplacian`."""
    return _communities(nsc.laplacian, G, k, weight=weight, **options)


@_dispatched
def bethe_hessian_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    **options: Unpack[_BetheHessianOptions],
) -> Communities:
    """Clustering for sparse graphs: see `nx_spectral_comm.bethe_hessian`."""
    return _communities(nsc.bethe_hessian, G, k, weight=weight, **options)


@_dispatched
def non_backtracking_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    **options: Unpack[_Options],
) -> Communities:
    """Clustering by non-backtracking walks: see `nx_spectral_comm.non_backtracking`."""
    return _communities(nsc.non_backtracking, G, k, weight=weight, **options)


@_dispatched
def ravasz_communities(
    G: Any,
    k: int | None = None,
    *,
    weight: Any = "weight",
    linkage: Linkage = "average",
    height: float | None = None,
    **options: Unpack[_Dispatch],
) -> Communities:
    """A cut of the overlap hierarchy: see `nx_spectral_comm.ravasz` and `Dendrogram.cut`."""
    with networkx_errors():
        return (
            nsc.ravasz(G, linkage, weight=weight, **cast(dict[str, Any], options))
            .cut(k, height=height)
            .communities
        )


@_dispatched
def svd_ms_communities(
    G: Any,
    k: int | None = None,
    *,
    top_nodes: Iterable[Hashable] | None = None,
    weight: Any = "weight",
    **options: Unpack[_ModularityOptions],
) -> Communities:
    """Communities of a bipartite graph: see `nx_spectral_comm.svd_ms`."""
    return _communities(nsc.svd_ms, G, k, top_nodes=top_nodes, weight=weight, **options)


@nx.utils.not_implemented_for("directed")  # type: ignore[untyped-decorator]
@nx.utils.not_implemented_for("multigraph")  # type: ignore[untyped-decorator]
def spectral_modularity_bipartition(G: Any) -> tuple[set[Hashable], set[Hashable]]:
    """NetworkX's function of this name, without its dense eigensolve. Weights are ignored."""
    if len(G) == 1:
        return set(), set(G)
    first, second = leading_eigenvector_communities(G, 2, weight=None, refine=False)
    return first, second


def install(replace: bool) -> None:
    for name, function in _NEW_FUNCTIONS.items():
        if not hasattr(nx.community, name):
            setattr(nx.community, name, function)
    if replace:
        nx.community.spectral_modularity_bipartition = spectral_modularity_bipartition


finish_installing("networkx")
