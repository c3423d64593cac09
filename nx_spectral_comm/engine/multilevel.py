"""Louvain's and Leiden's passes from single nodes up to ever larger groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nx_spectral_comm.arrays import (
    Ints,
    Labels,
    Rng,
    compact,
    group_count,
    singletons,
    sort_by_group,
)
from nx_spectral_comm.engine.moves import contract_groups, move_nodes, refine_groups, visiting_order
from nx_spectral_comm.engine.network import Network
from nx_spectral_comm.graphs.matrix import SparseMatrix
from nx_spectral_comm.runtime.threads import interruptible

_NO_NOISE = np.empty(0)


def shuffled(size: int, rng: Rng) -> Ints:
    return visiting_order(size, int(rng.random() * 2**31))


def move(network: Network, labels: Labels, order: Ints, keep_count: bool = False) -> float:
    """Move single nodes, in place, and return the gain."""
    return interruptible(lambda: move_nodes(network, labels, order, keep_count), 3 * network.work)


def move_until_settled(
    network: Network, labels: Labels, order: Ints, keep_count: bool = False
) -> float:
    """Repeat `move` while it gains noticeably: a move affects more than its neighbours."""
    total = gain = move(network, labels, order, keep_count)
    while gain > 1e-4 * total:
        gain = move(network, labels, order, keep_count)
        total += gain
    return total


def contract(network: Network, labels: Labels) -> Network:
    """The network whose nodes are the groups of `labels`, which has no gaps."""
    members = sort_by_group(labels, group_count(labels))
    *arrays, mass = interruptible(lambda: contract_groups(network, labels, *members), network.work)
    return Network(SparseMatrix(*arrays), mass)


def on_parts(labels: Labels, parts: Labels) -> Labels:
    """The label of each part, where no part is divided by `labels`."""
    result = np.empty(group_count(parts), np.int32)
    result[parts] = labels
    return result


def louvain_levels(network: Network, rng: Rng) -> Iterator[tuple[Labels, float]]:
    """Yield the partition after each level of Louvain's method, with that level's gain."""
    membership = singletons(network.size)
    while True:
        labels = singletons(network.size)
        gain = move_until_settled(network, labels, shuffled(network.size, rng))
        # Groups keep the order of the nodes that founded them, as NetworkX's do.
        labels = ((np.bincount(labels) > 0).cumsum(dtype=np.int32) - 1)[labels]
        membership = labels[membership]
        yield membership, gain
        if gain == 0:
            return
        network = contract(network, labels)


class Level(NamedTuple):
    """A network on the way up, and its groups after the nodes have moved."""

    network: Network
    labels: Labels
    from_below: Labels  # The node here of each node one level down.


def _refine(network: Network, labels: Labels, order: Ints, rng: Rng, theta: float) -> Labels:
    # Adding Gumbel noise and taking the best is drawing in proportion to exp(gain / theta).
    noise = rng.gumbel(0, theta, min(network.work, 4099)) if theta else _NO_NOISE
    return compact(
        interruptible(lambda: refine_groups(network, labels, order, noise), network.work)
    )


def leiden_levels(
    network: Network, labels: Labels, rng: Rng, keep_count: bool = False, theta: float = 0.0
) -> Iterator[Level]:
    """One iteration of the Leiden method from `labels`, level by level."""
    parts, labels = singletons(network.size), compact(labels)
    while True:
        order = shuffled(network.size, rng)
        move(network, labels, order, keep_count)
        labels = compact(labels)
        yield Level(network, labels, parts)
        if group_count(labels) == network.size:
            return
        parts = _refine(network, labels, order, rng, theta)
        if group_count(parts) == network.size:
            parts = labels
        network, labels = contract(network, parts), on_parts(labels, parts)


def leiden_pass(network: Network, labels: Labels, rng: Rng, keep_count: bool = False) -> Labels:
    """A Leiden iteration that also moves nodes on the way down. It never loses quality."""
    *levels, (_, labels, parts) = leiden_levels(network, labels, rng, keep_count)
    for level in reversed(levels):
        labels, parts = labels[parts], level.from_below
        move(level.network, labels, singletons(len(labels)), keep_count)
    return compact(labels)


def connected(network: Network, labels: Labels) -> Labels:
    """Split each group into its connected pieces, which cannot lower the quality."""
    return network.matrix.search(labels)[0]
