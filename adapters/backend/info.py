"""The backend's metadata. Every ``import networkx`` loads this file, so it imports next to nothing."""

import os
from typing import Any

METHOD_VARIABLE = "NX_SPECTRAL_COMM_METHOD"

#: NetworkX's functions on which ``method=`` chooses another algorithm.
TAKE_A_METHOD = ("louvain_communities", "leiden_communities", "greedy_modularity_communities")
OTHER_SERVED = (
    "louvain_partitions",
    "leiden_partitions",
    "modularity",
    "bipartite_modularity",
    "algebraic_connectivity",
    "fiedler_vector",
    "spectral_bisection",
    "spectral_ordering",
    "laplacian_matrix",
    "normalized_laplacian_matrix",
    "modularity_matrix",
    "directed_modularity_matrix",
    "bethe_hessian_matrix",
)


def get_info() -> dict[str, Any]:
    extra = {"method : str, optional": "Run this method instead, such as 'bethe_hessian'."}
    functions: dict[str, Any] = {name: {} for name in OTHER_SERVED}
    functions |= {name: {"additional_parameters": extra} for name in TAKE_A_METHOD}
    return {
        "backend_name": "spectral_comm",
        "project": "nx-spectral-comm",
        "package": "nx_spectral_comm",
        "short_summary": "Compiled community detection and spectral methods.",
        "functions": functions,
        "default_config": {"method": os.environ.get(METHOD_VARIABLE) or None},
    }
