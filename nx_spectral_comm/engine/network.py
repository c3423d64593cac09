"""The quality function: Newman's, the directed and Barber's modularity in one formula.

    Q = sum over pairs in one community of (A_ij - resolution * out_i * in_j / m) / m

An undirected edge is half an arc each way. A bipartite edge points from row to column.
"""

from typing import NamedTuple

import numpy as np

from nx_spectral_comm.arrays import Floats, Labels, ratio
from nx_spectral_comm.graphs.graph import Graph
from nx_spectral_comm.graphs.matrix import Matrix, SparseMatrix
from nx_spectral_comm.options import check_number


class Network(NamedTuple):
    """What the moves work on.

    Joining i and j gains ``matrix[i, j] - mass[i] @ mass[j, ::-1]``, in units of edge weight.
    """

    matrix: SparseMatrix
    mass: Floats  # n x 2: out- and in-degrees, times sqrt(resolution / m)

    @property
    def size(self) -> int:
        return len(self.mass)

    @property
    def work(self) -> int:
        """The cost of one pass."""
        return self.matrix.nnz + 4 * self.size

    def quality(self, labels: Labels) -> float:
        """m Q, less a constant of this network."""
        return quality(self.matrix, self.mass, labels)


def quality(matrix: Matrix, mass: Floats, labels: Labels) -> float:
    return float(matrix.inside(labels).sum() / 2 - expected_inside(mass, labels))


def expected_inside(mass: Floats, labels: Labels) -> float:
    """The weight that the null model puts within the groups."""
    return float((np.bincount(labels, mass[:, 0]) * np.bincount(labels, mass[:, 1])).sum())


def _split(degrees: Floats, out_share: Floats | float, resolution: float) -> Floats:
    check_number("resolution", resolution)
    total = degrees.sum() / 2
    mass = np.empty((len(degrees), 2))
    mass[:, 0], mass[:, 1] = out_share, 1 - out_share
    mass *= (degrees * (resolution**0.5 / total**0.5 if total else 0.0))[:, None]
    return mass


def node_mass(graph: Graph, resolution: float, barber: bool = False) -> Floats:
    """The `Network.mass` of a scale-free graph."""
    share = _out_share(graph, barber)  # Rounded, as the weights are.
    return _split(graph.degrees(), np.asarray(share, np.float32).astype(np.float64), resolution)


def _out_share(graph: Graph, barber: bool) -> Floats | float:
    if barber:
        assert graph.sides is not None
        return 1.0 - graph.sides
    return 0.5 if graph.out_share is None else graph.out_share


def modularity_network(graph: Graph, method: str, resolution: float) -> Network:
    graph = graph.scale_free()
    return Network(graph.in_memory(method), node_mass(graph, resolution))


def undirected_network(matrix: SparseMatrix) -> Network:
    return Network(matrix, _split(matrix.row_sums(), 0.5, 1))


def potts_network(graph: Graph, resolution: float) -> tuple[Network, float]:
    """The constant Potts model, where each pair costs `resolution`; and its unit of weight."""
    check_number("resolution", resolution)
    unit = graph.matrix.weight_range()[1]
    matrix = graph.in_memory("leiden").map_weights(lambda w: (w / unit).astype(np.float32))
    cost = resolution / unit * (1 if graph.out_share is None else 2)
    return Network(matrix, np.full((len(graph), 2), (cost / 2) ** 0.5)), unit


def score(
    graph: Graph, labels: Labels, resolution: float = 1, barber: bool = False
) -> tuple[float, Floats]:
    """The exact modularity (0 without edges), and each node's share of weight in its group."""
    degrees = graph.degrees()
    mass = _split(degrees, _out_share(graph, barber), resolution)
    total = degrees.sum() / 2
    if total == 0:
        return 0.0, np.zeros(len(graph))
    inside = graph.matrix.inside(labels) + 2 * graph.loops
    return float((inside.sum() / 2 - expected_inside(mass, labels)) / total), ratio(inside, degrees)
