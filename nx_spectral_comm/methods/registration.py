"""The plugin that registers the built-in methods."""

from collections.abc import Callable
from typing import Any

import nx_spectral_comm
from nx_spectral_comm.plugins import hookimpl

_BUILT_IN = (
    "bethe_hessian",
    "brim",
    "coexpression_modules",
    "greedy_modularity",
    "laplacian",
    "leading_eigenvector",
    "leiden",
    "louvain",
    "multiway_spectral",
    "non_backtracking",
    "ravasz",
    "svd_ms",
)


@hookimpl
def register_methods() -> dict[str, Callable[..., Any]]:
    return {name: getattr(nx_spectral_comm, name) for name in _BUILT_IN}
