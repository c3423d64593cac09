"""Belief propagation for the block model, with a message on each edge in each direction."""

import numpy as np

from nx_spectral_comm.arrays import Floats, Ints
from nx_spectral_comm.graphs.matrix import SparseMatrix
from nx_spectral_comm.runtime.compiler import kernel
from nx_spectral_comm.runtime.threads import interruptible


class Messages:
    """``values[e]`` is what the far end of entry e believes of itself, ignoring the near end."""

    def __init__(self, matrix: SparseMatrix, degrees: Floats, beliefs: Floats) -> None:
        self.matrix, self.degrees, self.beliefs = matrix, degrees, beliefs
        self.values = beliefs[matrix.indices]
        self.mirrors = _mirrors(matrix)

    def sweep(self, affinity: Floats, between: float, shares: Floats) -> tuple[Floats, float]:
        """Update every node in turn; return each group's inside weight and the mean change."""
        state = self.values, self.beliefs, self.degrees @ self.beliefs
        cost = between * (affinity - 1) / self.degrees.sum()
        graph, model = (self.matrix, self.mirrors, self.degrees), (affinity, cost, np.log(shares))
        return interruptible(lambda: _sweep(*graph, state, *model), 4 * self.values.size)


@kernel
def _mirrors(matrix: SparseMatrix) -> Ints:
    """For each entry (i, j) of a matrix with sorted rows, the position of (j, i)."""
    cursor = matrix.indptr.copy()
    mirrors = np.empty(len(matrix.indices), np.int32)
    for entry, column in enumerate(matrix.indices):
        mirrors[entry] = cursor[column]
        cursor[column] += 1
    return mirrors


@kernel
def _sweep(
    matrix: SparseMatrix,
    mirrors: Ints,
    degrees: Floats,
    state: tuple[Floats, Floats, Floats],
    affinity: Floats,
    cost: Floats,
    log_shares: Floats,
) -> tuple[Floats, float]:
    indptr, _, weights = matrix
    messages, beliefs, volumes = state
    k = len(affinity)
    inside, odds, logs, cavity = np.zeros(k), np.empty(k), np.empty(k), np.empty(k)
    boost, boosted_weight = np.empty(k), -1.0
    change = 0.0
    for node in range(len(beliefs)):
        for group in range(k):
            volumes[group] -= degrees[node] * beliefs[node, group]
            logs[group] = log_shares[group] - degrees[node] * volumes[group] * cost[group]
            odds[group] = 1.0
        # Two passes over the edges: gather the evidence, then answer each without its own part.
        for answering in (False, True):
            for entry in range(indptr[node], indptr[node + 1]):
                if weights[entry] != boosted_weight:
                    boosted_weight = weights[entry]
                    for group in range(k):
                        boost[group] = min(max(affinity[group] ** boosted_weight, 1e-6), 1e6) - 1
                if not answering:
                    for group in range(k):
                        odds[group] *= 1 + boost[group] * messages[entry, group]
                    if (entry - indptr[node]) % 32 == 31:  # Before the product can overflow.
                        for group in range(k):
                            logs[group] += np.log(odds[group])
                            odds[group] = 1.0
                    continue
                total = 0.0
                for group in range(k):
                    cavity[group] = odds[group] / (1 + boost[group] * messages[entry, group])
                    total += cavity[group]
                for group in range(k):
                    inside[group] += (
                        weights[entry] * cavity[group] * (1 + boost[group]) * messages[entry, group]
                    )
                    messages[mirrors[entry], group] = cavity[group] * (1 / total)
            if not answering:
                change += _normalise(odds, logs, beliefs[node])
        for group in range(k):
            volumes[group] += degrees[node] * beliefs[node, group]
    return inside, change / len(beliefs)


@kernel
def _normalise(odds: Floats, logs: Floats, belief: Floats) -> float:
    """Make ``odds * exp(logs)`` sum to one, in `odds` and `belief`; return how far that moved."""
    best, total, change = -np.inf, 0.0, 0.0
    for log in logs:
        best = max(best, log)
    for group in range(len(odds)):
        odds[group] *= np.exp(logs[group] - best)
        total += odds[group]
    for group in range(len(odds)):
        odds[group] = max(odds[group] / total, 1e-25)
        change += abs(odds[group] - belief[group])
        belief[group] = odds[group]
    return change
