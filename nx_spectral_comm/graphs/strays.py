"""Stray components: too small to deserve one of k groups, so they join the smallest."""

import heapq

import numpy as np

from nx_spectral_comm.arrays import Bools, Floats, Ints, Labels

#: A component is stray if it is this many times smaller than a k-th of the largest.
_STRAY = 5


def main_components(sizes: Ints, k: int) -> Bools:
    """Which components, of these sizes, share the k groups."""
    main: Bools = (sizes > 1) & (sizes * _STRAY * k >= sizes.max())
    return main if sizes[main].sum() >= k else sizes > 1


def with_strays(labels: Labels, components: Labels, main: Bools) -> Labels:
    """Labels for every node, from those of the nodes in main components."""
    homes = np.zeros(len(main), np.int32)
    homes[~main] = pack(np.bincount(components)[~main], np.bincount(labels))
    whole = homes[components]
    whole[main[components]] = labels
    return whole


def pack(sizes: Ints, loads: Floats) -> Labels:
    """Put each item, largest first, in the group that is then the smallest."""
    heap = sorted((load, group) for group, load in enumerate(loads.tolist()))
    homes = np.empty(len(sizes), np.int32)
    order = np.argsort(-sizes, kind="stable")
    for item, size in zip(order.tolist(), sizes[order].tolist()):
        load, homes[item] = heap[0]
        heapq.heapreplace(heap, (load + size, heap[0][1]))
    return homes
