"""An example plugin: divide a graph into two equal halves along its Fiedler vector."""

from collections.abc import Callable
from typing import Any

import nx_spectral_comm as nsc


def halves(G: Any, *, weight: Any = "weight") -> nsc.Partition:
    graph = nsc.as_graph(G, weight=weight)
    rank = nsc.fiedler(graph).vector.argsort().argsort()
    labels = 2 * rank // len(graph)
    return nsc.Partition.from_labels(graph, labels, method="halves", reason="k is always 2")


@nsc.hookimpl
def register_methods() -> dict[str, Callable[..., nsc.Partition]]:
    return {"halves": halves}
