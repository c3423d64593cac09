"""Build a `Graph` from matrices and edge lists, validating it once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import chain
from numbers import Number
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from nx_spectral_comm.arrays import Floats, Ints, for_kernels, ratio
from nx_spectral_comm.errors import WeightError
from nx_spectral_comm.graphs.graph import Graph, Nodes
from nx_spectral_comm.graphs.matrix import SparseMatrix
from nx_spectral_comm.runtime.compiler import kernel
from nx_spectral_comm.runtime.memory import require_memory
from nx_spectral_comm.runtime.threads import interruptible

#: Entries that differ from their mirror image by less than this share are taken as equal.
ROUND_OFF = 1e-6
_MISSING = ("None", "nan", "<NA>")
_MAX_NODES = 2**31 - 2


def checked_weights(values: Any, edge_at: Callable[[int], tuple[Hashable, Hashable]]) -> Floats:
    """The weights as floats. `edge_at` names the edge at a position, for the error."""

    def refuse(position: int, value: object, remedy: str) -> WeightError:
        return WeightError(
            f"Edge {edge_at(position)!r} has weight {value!r}, but weights must be finite, "
            f"non-negative numbers. {remedy}, or ignore the weights with weight=None."
        )

    try:
        weights = np.asarray(values)
    except ValueError:  # Sequences among the numbers.
        weights = np.fromiter(values, object)
    if weights.dtype.kind not in "biuf" or weights.ndim > 1:
        for position, value in enumerate(values):
            if isinstance(value, complex) or not isinstance(value, Number | np.bool_):
                raise refuse(position, value, "Convert it to a number")
    weights = weights.astype(np.float64, copy=False)
    if len(weights) and not (weights.min() >= 0 and weights.max() < np.inf):
        position = int(np.argmin((weights >= 0) & (weights < np.inf)))
        raise refuse(position, float(weights[position]), "Remove or transform such entries")
    return weights


def missing_attribute(name: object, present: Iterable[object]) -> ValueError:
    others = ", ".join(map(repr, present)) or "no attributes"
    return ValueError(
        f"No edge has the weight attribute {name!r}; edges have {others}. Name one, or pass None."
    )


def check_size(size: int) -> None:
    if size > _MAX_NODES:
        raise ValueError(f"{size} nodes are too many: the limit is {_MAX_NODES}.")
    require_memory(64 * size, f"A graph of {size} nodes", "Number the nodes without gaps.")


def from_positions(
    sources: Ints, targets: Ints, weights: Any, nodes: Nodes, *, directed: bool = False
) -> Graph:
    """A graph from edges given once each, between positions in `nodes`."""
    size = len(nodes)
    check_size(size)
    require_memory(48 * len(sources), f"A graph of {len(sources)} edges", "Use the Dask adapter.")
    if weights is None:
        weights = np.ones(len(sources))
    else:
        weights = checked_weights(weights, lambda e: (nodes[sources[e]], nodes[targets[e]]))
    ends = [for_kernels(end, np.int32) for end in (sources, targets)]
    weights = for_kernels(weights, np.float64)
    *arrays, loops = interruptible(lambda: _assemble(ends[0], ends[1], weights, size), len(weights))
    graph = Graph(SparseMatrix(*arrays), nodes, loops)
    if not directed:
        return graph
    return replace(graph, out_share=ratio(np.bincount(sources, weights, size), graph.degrees()))


def _canonical(matrix: Any, rows: Nodes, columns: Nodes, weighted: bool) -> Any:
    """A CSR array with sorted, distinct, positive entries. It may share the caller's memory."""
    if not sp.issparse(matrix):
        present = np.nonzero(matrix != 0)
        values = matrix[present]
        if not weighted and values.dtype.kind in "if":
            values = abs(np.sign(values))  # An empty cell is still no edge to guess at.
        values = checked_weights(values, lambda e: (rows[present[0][e]], columns[present[1][e]]))
        return sp.csr_array((values if weighted else np.sign(values), present), shape=matrix.shape)
    if matrix.format == "coo" and matrix.dtype.kind in "biu":
        matrix = matrix.astype(np.float64)  # Duplicates would overflow when summed.
    csr = sp.csr_array(matrix)

    def edge_at(entry: int) -> tuple[Hashable, Hashable]:
        return rows[csr.indptr.searchsorted(entry, "right") - 1], columns[csr.indices[entry]]

    csr.data = checked_weights(csr.data if weighted else csr.data != 0, edge_at)
    if not (csr.has_canonical_format and csr.data.min(initial=1) > 0):
        csr = csr.copy()
        csr.sum_duplicates()
        csr.eliminate_zeros()
        if not weighted:
            csr.data[:] = 1
    return csr


def _two_dimensional(matrix: Any) -> Any:
    matrix = matrix if sp.issparse(matrix) else np.asarray(matrix)
    if matrix.ndim != 2:
        raise ValueError(f"A graph's matrix has two dimensions, not {matrix.ndim}.")
    return matrix


def from_adjacency(matrix: Any, nodes: Nodes | None = None, *, weighted: bool = True) -> Graph:
    """A graph from a square matrix: directed, unless it is symmetric to within round-off."""
    matrix = _two_dimensional(matrix)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix is square, and this one is {matrix.shape[0]} x "
            f"{matrix.shape[1]}. For a biadjacency use svd_ms or brim; for edges, from_edges."
        )
    check_size(matrix.shape[0])
    nodes = range(matrix.shape[0]) if nodes is None else nodes
    csr = _canonical(matrix, nodes, nodes, weighted)
    shared = SparseMatrix.from_scipy(csr)
    if interruptible(lambda: _is_symmetric_and_hollow(shared), shared.nnz):
        return Graph(shared, nodes, np.zeros(len(nodes)))
    entries = csr.tocoo()
    scale = np.sqrt(ratio(np.ones(len(nodes)), csr.max(axis=1).toarray().ravel()))
    mismatch = (csr - csr.T).tocoo()
    directed = np.any(abs(mismatch.data) * scale[mismatch.row] * scale[mismatch.col] > ROUND_OFF)
    directed |= np.any((scale[mismatch.row] == 0) & (abs(mismatch.data) > 1e-12 * csr.max()))
    # An undirected edge is listed from both ends, but a self-loop only once.
    weights = entries.data if directed else entries.data / (1 + (entries.row != entries.col))
    return from_positions(entries.row, entries.col, weights, nodes, directed=bool(directed))


def from_biadjacency(
    matrix: Any, names: tuple[Nodes, Nodes] | None = None, *, weighted: bool = True
) -> Graph:
    """A bipartite graph whose nodes are the rows of `matrix`, and then its columns."""
    matrix = _two_dimensional(matrix)
    p, q = matrix.shape
    check_size(p + q)
    rows, columns = names or (range(p), range(p, p + q))
    upper = _canonical(matrix, rows, columns, weighted)
    lower = upper.T.tocsr()
    joined = SparseMatrix(
        np.concatenate([upper.indptr[:-1], lower.indptr.astype(np.int64) + upper.nnz]),
        np.concatenate([upper.indices + p, lower.indices], dtype=np.int32),
        np.concatenate([upper.data, lower.data]),
    )
    nodes = both_sides(rows, columns) if names else range(p + q)
    return Graph(joined, nodes, np.zeros(p + q), sides=np.arange(p + q) >= p)


def both_sides(rows: Nodes, columns: Nodes) -> Nodes:
    """One list of names. If a name occurs on both sides, every name says its side."""
    if set(rows).isdisjoint(columns):
        return [*rows, *columns]
    return [("row", name) for name in rows] + [("column", name) for name in columns]


def _positions(*columns: Any) -> tuple[Ints, Nodes]:
    """Replace the names in some columns, joined end to end, by positions in a list of names."""
    if all(map(_holds_integers, columns)):
        joined = np.concatenate(columns, dtype=np.int64, casting="unsafe")
        if len(joined) and joined.min() >= 0 and joined.max() < 2 * len(joined):
            present = np.bincount(joined) > 0
            return (present.cumsum() - 1)[joined], np.flatnonzero(present).tolist()
        distinct, positions = np.unique(joined, return_inverse=True)
        return positions, distinct.tolist()
    index: dict[Hashable, int] = {}
    names = chain.from_iterable(c.tolist() if hasattr(c, "tolist") else c for c in columns)
    positions = np.array([index.setdefault(name, len(index)) for name in names], np.int32)
    if any(str(name) in _MISSING and not isinstance(name, str) for name in index):
        raise ValueError("An edge has a missing end (None or NaN). Drop such rows.")
    return positions, list(index)


def _holds_integers(column: Any) -> bool:
    if isinstance(getattr(column, "dtype", None), np.dtype):
        return bool(column.dtype.kind in "iu" and (len(column) == 0 or column.max() < 2**63))
    return all(isinstance(name, int | np.integer) and abs(int(name)) < 2**63 for name in column)


def from_edges(
    sources: ArrayLike | Sequence[Hashable],
    targets: ArrayLike | Sequence[Hashable],
    weights: ArrayLike | None = None,
    *,
    directed: bool = False,
    bipartite: bool = False,
) -> Graph:
    """Make a graph from the columns of an edge list.

    Parameters
    ----------
    sources, targets
        The ends of each edge: any hashable names. Integer names are put in ascending order;
        others keep their order of appearance, sources first.
    weights
        One non-negative number an edge. Repeated edges add up.
    directed
        Whether each edge points from its source to its target.
    bipartite
        Whether the sources are one side and the targets the other.

    Examples
    --------
    >>> nsc.from_edges(["a", "b"], ["b", "c"])
    <Graph: 3 nodes, 2 linked pairs>
    """
    columns: list[Any] = [sources, targets] if weights is None else [sources, targets, weights]
    count, *others = map(len, columns)
    if set(others) != {count}:
        raise ValueError(f"The columns of an edge list must be equally long, not {count, *others}.")
    if not bipartite:
        ends, nodes = _positions(sources, targets)
        return from_positions(ends[:count], ends[count:], weights, nodes, directed=directed)
    (left, rows), (right, names) = _positions(sources), _positions(targets)
    graph = from_positions(left, right + len(rows), weights, both_sides(rows, names))
    return replace(graph, sides=np.arange(len(graph)) >= len(rows))


@kernel
def _is_symmetric_and_hollow(matrix: SparseMatrix) -> bool:
    """Whether sorted rows equal their columns exactly, with nothing on the diagonal."""
    indptr, indices, data = matrix
    uniform = True
    for value in data:
        uniform &= value == data[0]
    cursor = indptr.copy()
    for row in range(len(indptr) - 1):
        # Earlier rows have matched this row's entries left of the diagonal.
        for entry in range(cursor[row], indptr[row + 1]):
            column = indices[entry]
            mirror = cursor[column]
            if column <= row or mirror == indptr[column + 1] or indices[mirror] != row:
                return False
            if not uniform and data[mirror] != data[entry]:
                return False
            cursor[column] += 1
    return True


@kernel
def _assemble(
    sources: Ints, targets: Ints, weights: Floats, size: int
) -> tuple[Ints, Ints, Floats, Floats]:
    """Symmetric CSR arrays, sorted and with repeated edges summed, and the self-loops."""
    loops = np.zeros(size)
    indptr = np.zeros(size + 1, np.int64)
    for u, v, weight in zip(sources, targets, weights):
        if u == v:
            loops[u] += weight
        elif weight > 0:
            indptr[u + 1] += 1
            indptr[v + 1] += 1
    for node in range(size):
        indptr[node + 1] += indptr[node]

    cursor = indptr.copy()
    unsorted, unsorted_data = np.empty(indptr[size], np.int32), np.empty(indptr[size])
    for u, v, weight in zip(sources, targets, weights):
        if u != v and weight > 0:
            for row, column in ((u, v), (v, u)):
                unsorted[cursor[row]], unsorted_data[cursor[row]] = column, weight
                cursor[row] += 1

    # Transposing a symmetric matrix sorts its rows.
    cursor = indptr.copy()
    indices, data = np.empty(indptr[size], np.int32), np.empty(indptr[size])
    for node in range(size):
        for entry in range(indptr[node], indptr[node + 1]):
            other = unsorted[entry]
            indices[cursor[other]], data[cursor[other]] = node, unsorted_data[entry]
            cursor[other] += 1

    end = 0
    for node in range(size):
        start, indptr[node] = indptr[node], end
        for entry in range(start, cursor[node]):
            if end > indptr[node] and indices[end - 1] == indices[entry]:
                data[end - 1] += data[entry]
            else:
                indices[end], data[end] = indices[entry], data[entry]
                end += 1
    indptr[size] = end
    return indptr, indices[:end], data[:end], loops
