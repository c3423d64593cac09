"""Read a graph on the terms of the NetworkX function that we stand in for."""

from typing import Any

from nx_spectral_comm.adapters.networkx_reader import read_edges
from nx_spectral_comm.errors import WeightError
from nx_spectral_comm.graphs.graph import Graph


def read_or_decline(G: Any, weight: Any) -> Graph:
    """NetworkX takes weights that we do not. Only reading shows them, so we decline late."""
    try:
        return read_edges(G, weight).to_graph(G.is_directed())
    except WeightError as error:
        raise NotImplementedError(str(error)) from None
