"""Average linkage on a dense similarity matrix, in place, by a nearest-neighbour chain."""

import numpy as np

from nx_spectral_comm.arrays import Floats, Ints
from nx_spectral_comm.hierarchy.agglomeration import Merges
from nx_spectral_comm.runtime.compiler import kernel, unsigned
from nx_spectral_comm.runtime.threads import interruptible


def dense_average_linkage(similarity: Floats) -> Merges:
    """All n - 1 merges of a symmetric matrix, which is used up."""
    scores = np.empty(len(similarity) - 1)
    pairs = interruptible(lambda: _chain(similarity, scores), similarity.size)
    order = np.argsort(-scores, kind="stable")
    return Merges(pairs[order], scores[order])


@kernel
def _chain(similarity: Floats, scores: Floats) -> Ints:
    """Return the pairs merged, and fill in their `scores`."""
    size = len(similarity)
    pairs = np.empty((size - 1, 2), np.int32)
    members, live, chain = np.ones(size), np.empty(size, np.int32), np.empty(size, np.int32)
    for node in range(size):
        live[node] = node
    length = 0
    for merge in range(size - 1):
        if length == 0:
            chain[0], length = live[0], 1
        while True:  # Follow nearest neighbours until two are each other's.
            last = chain[length - 1]
            previous = nearest = chain[length - 2] if length > 1 else -1
            best = similarity[last, previous] if length > 1 else -np.inf
            for other in live[: size - merge]:
                if similarity[last, unsigned(other)] > best and other != last:
                    best, nearest = similarity[last, other], other
            if nearest == previous:
                break
            chain[length] = nearest
            length += 1
        length -= 2
        pairs[merge, 0], pairs[merge, 1], scores[merge] = last, previous, best
        share = members[last] / (members[last] + members[previous])
        members[previous] += members[last]
        kept = 0
        for other in live[: size - merge]:
            old = similarity[previous, unsigned(other)]
            mean = old + share * (similarity[last, unsigned(other)] - old)
            similarity[previous, unsigned(other)] = similarity[unsigned(other), previous] = mean
            live[kept] = other
            kept += other != last
    return pairs
