"""Exact agglomerative clustering on sparse similarities.

Clusters are numbered as in SciPy: the nodes, then one more for each merge. A pair is watched by
its younger member. The best pair merges next; among equals, the one whose younger member has the
lowest number, and then its older one.
"""

import itertools
from typing import NamedTuple

import numpy as np

from nx_spectral_comm.arrays import Floats, Ints
from nx_spectral_comm.hierarchy.overlap import Rows
from nx_spectral_comm.runtime.compiler import inlined, kernel, unsigned
from nx_spectral_comm.runtime.progress import steps
from nx_spectral_comm.runtime.threads import interruptible

AVERAGE, COMPLETE, MODULARITY = range(3)
_WORK_PER_CALL = 20_000_000
# The columns of the table of clusters. A cluster's row lies in a chain of its nodes' rows.
_HEAD, _TAIL, _SIZE, _PARTNER, _NEXT_IN_CHAIN = range(5)


class Merges(NamedTuple):
    """One node of each cluster merged, in order, and the score of each merge."""

    pairs: Ints
    scores: Floats


class _Forest(NamedTuple):
    table: Ints
    parent: Ints
    mass: Floats
    score: Floats  # With the partner: an upper bound, once that has merged with another.
    tournament: Ints


def agglomerate(rows: Rows, rule: int, mass: Floats | None = None) -> Merges:
    """Merge while any two clusters are linked. This uses up `rows`."""
    size = len(rows.ends)
    table = np.full((2 * size, 5), -1, np.int32)
    table[:size, _HEAD] = table[:size, _TAIL] = np.arange(size)
    table[:size, _SIZE] = 1
    masses = np.zeros((2 * size, 2))
    if mass is not None:
        masses[:size] = mass
    parent, score = np.arange(2 * size, dtype=np.int32), np.full(2 * size, -np.inf)
    forest = _Forest(table, parent, masses, score, _tournament(2 * size))
    merges, count = Merges(np.empty((size, 2), np.int32), np.empty(size)), 0
    budget, is_done = max(_WORK_PER_CALL, 20 * size), size == 0
    for _ in steps(itertools.count(), "linkage"):
        if is_done:
            break
        count, is_done = _merge_some(rows, forest, rule, merges, count, budget)
    return Merges(merges.pairs[: count - size], merges.scores[: count - size])


def spanning_forest(rows: Rows) -> Merges:
    """Single linkage: the edges of a maximum spanning forest, best first."""
    size = len(rows.ends)
    score, source = interruptible(lambda: _prim(rows, _tournament(size)), len(rows.values))
    reached = np.flatnonzero(source >= 0)
    reached = reached[np.argsort(-score[reached], kind="stable")]
    return Merges(np.column_stack([source[reached], reached]).astype(np.int32), score[reached])


def _tournament(players: int) -> Ints:
    """A binary tree over equal players. Entry i names the best below it, and entry 1 the winner."""
    leaves = 1 << max(players - 1, 1).bit_length()
    levels = [np.arange(0, leaves, leaves >> depth) for depth in range(leaves.bit_length())]
    return np.concatenate([[0], *levels]).clip(max=max(players - 1, 0)).astype(np.int32)


@inlined
def _rescore(tournament: Ints, scores: Floats, player: int, score: float) -> None:
    scores[player] = score
    match = (len(tournament) // 2 + player) // 2
    while match:
        left, right = tournament[2 * match], tournament[2 * match + 1]
        winner = right if scores[right] > scores[left] else left
        if winner == tournament[match] and winner != player:
            break
        tournament[match] = winner
        match //= 2


@kernel
def _merge_some(
    rows: Rows, forest: _Forest, rule: int, merges: Merges, count: int, budget: int
) -> tuple[int, bool]:
    """Go on from `count` clusters made; return the new count, and whether that is all."""
    table, parent, mass, score, tournament = forest
    size = len(rows.ends)
    sums, covered = np.zeros(2 * size), np.zeros(2 * size if rule == COMPLETE else 0, np.int64)
    touched = np.empty(size + 1, np.int32)
    while budget > 0:
        cluster = tournament[1]
        partner = table[cluster, _PARTNER]
        if count < size:  # The nodes take their first look.
            cluster = count
            count += 1
        elif score[cluster] == -np.inf:
            return count, True
        elif parent[partner] == partner:
            merges.pairs[count - size, 0] = table[partner, _HEAD]
            merges.pairs[count - size, 1] = table[cluster, _HEAD]
            merges.scores[count - size] = score[cluster]
            parent[partner] = parent[cluster] = count
            found = 0
            for part in (partner, cluster):
                found = _gather(rows, forest, part, sums, covered, touched, found)
                _rescore(tournament, score, part, -np.inf)
                mass[count, 0] += mass[part, 0]
                mass[count, 1] += mass[part, 1]
            table[count, _HEAD] = table[partner, _HEAD]
            table[table[partner, _TAIL], _NEXT_IN_CHAIN] = table[cluster, _HEAD]
            table[count, _SIZE] = table[partner, _SIZE] + table[cluster, _SIZE]
            _store(rows, table, count, sums, covered, touched[:found])
            cluster = count
            count += 1
        budget -= 20 + _choose_partner(rows, forest, rule, cluster)
    return count, False


@inlined
def _choose_partner(rows: Rows, forest: _Forest, rule: int, cluster: int) -> int:
    """Find the best of the older clusters that are left, and return the entries read."""
    table, parent, mass, score, tournament = forest
    node, best, partner, work = table[cluster, _HEAD], -np.inf, -1, 0
    while node >= 0:
        work += rows.ends[node] - rows.starts[node]
        for entry in range(unsigned(rows.starts[node]), unsigned(rows.ends[node])):
            other, value = rows.columns[entry], rows.values[entry]
            if rule == AVERAGE:
                value /= np.float64(table[cluster, _SIZE]) * table[unsigned(other), _SIZE]
            elif rule == MODULARITY:
                value -= mass[cluster, 0] * mass[other, 1] + mass[cluster, 1] * mass[other, 0]
            is_eligible = (other < cluster) & (parent[unsigned(other)] == other)
            if is_eligible & (value >= best) and (value > best or other < partner):
                best, partner = value, other
        node = table[node, _NEXT_IN_CHAIN]
    table[cluster, _PARTNER] = partner
    _rescore(tournament, score, cluster, best)
    return work


@inlined
def _gather(
    rows: Rows, forest: _Forest, part: int, sums: Floats, covered: Ints, touched: Ints, found: int
) -> int:
    """Add a cluster's row to `sums`, by the clusters that its columns are now in."""
    table, parent = forest.table, forest.parent
    node = table[part, _HEAD]
    while node >= 0:
        for entry in range(unsigned(rows.starts[node]), unsigned(rows.ends[node])):
            column = unsigned(rows.columns[entry])
            root = unsigned(parent[unsigned(parent[column])])
            while unsigned(parent[root]) != root:
                parent[root] = parent[unsigned(parent[root])]
                root = unsigned(parent[root])
            parent[column] = root
            value = max(rows.values[entry], 1e-300)
            touched[unsigned(found)] = root
            found += sums[root] == 0
            if len(covered):
                sums[root] = min(sums[root], value) if sums[root] else value
                covered[root] += np.int64(table[part, _SIZE]) * table[column, _SIZE]
            else:
                sums[root] += value
        node = table[node, _NEXT_IN_CHAIN]
    return found


@inlined
def _store(
    rows: Rows, table: Ints, cluster: int, sums: Floats, covered: Ints, touched: Ints
) -> None:
    """Write `sums` as a new cluster's row, over the rows that it was made from."""
    node = table[cluster, _HEAD]
    at, limit = rows.starts[node], rows.starts[node + 1]
    for other in touched:
        value, sums[unsigned(other)] = sums[unsigned(other)], 0
        if len(covered):  # One absent pair makes the least similarity zero, for good.
            seen, covered[other] = covered[other], 0
            if seen < np.int64(table[cluster, _SIZE]) * table[other, _SIZE]:
                continue
        if other == cluster:
            continue
        while at == limit:
            rows.ends[node], node = at, table[node, _NEXT_IN_CHAIN]
            at, limit = rows.starts[node], rows.starts[node + 1]
        rows.columns[unsigned(at)], rows.values[unsigned(at)] = other, value
        at += 1
    rows.ends[node], table[node, _NEXT_IN_CHAIN], table[cluster, _TAIL] = at, -1, node


@kernel
def _prim(rows: Rows, tournament: Ints) -> tuple[Floats, Ints]:
    size = len(rows.ends)
    waiting, score, source = np.zeros(size), np.zeros(size), np.full(size, -1, np.int32)
    for _ in range(size):
        node = tournament[1]
        score[node] = waiting[node]
        _rescore(tournament, waiting, node, -1.0)
        for entry in range(rows.starts[node], rows.ends[node]):
            other = rows.columns[entry]
            if 0 <= waiting[other] < rows.values[entry]:
                source[other] = node
                _rescore(tournament, waiting, other, rows.values[entry])
    return score, source
