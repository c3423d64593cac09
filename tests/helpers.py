"""Short dense references, and small conveniences."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import igraph as ig
import networkx as nx
import numpy as np
from sklearn.metrics import adjusted_mutual_info_score as ami

from benchmarks.networks import largest_component, planted

ROOT = Path(__file__).parent.parent
__all__ = ["ROOT", "ami"]


def as_set(communities):
    return set(map(frozenset, communities))


def same(labels, others):
    return len(set(zip(labels, others))) == len(set(labels)) == len(set(others))


def groups(size, k, degree=14, mixing=0.1, **options):
    """A connected planted graph, and its groups."""
    return largest_component(*planted(size, k, degree, mixing, **options))


def with_weights(G, seed=0, low=0.05, high=1.0):
    G, rng = G.copy(), np.random.default_rng(seed)
    nx.set_edge_attributes(G, {edge: rng.uniform(low, high) for edge in G.edges}, "weight")
    return G


def to_igraph(G):
    return ig.Graph.from_networkx(G)


def python(*arguments, code=None, status=0, cwd=ROOT, **environment):
    """Run Python in a new process, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    command += ["-c", textwrap.dedent(code)] if code else []
    done = subprocess.run(
        command, capture_output=True, text=True, cwd=cwd, env=os.environ | environment, timeout=600
    )
    assert done.returncode == status, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout + done.stderr


def modularity_matrix(A, resolution=1):
    return A - resolution * np.outer(A.sum(axis=1), A.sum(axis=0)) / A.sum()


def dense_bisection(A, resolution=1):
    """Newman's recursion, straight from the formulas."""
    B = modularity_matrix(A, resolution)
    B, labels, pending = B + B.T, np.zeros(len(A), int), [np.arange(len(A))]
    while pending:
        group = pending.pop()
        block = B[np.ix_(group, group)]
        block -= np.diag(block.sum(axis=1))
        signs = np.where(np.linalg.eigh(block)[1][:, -1] < 0, -1, 1)
        if signs @ block @ signs > 1e-8:
            labels[group[signs < 0]] = labels.max() + 1
            pending += [group[signs < 0], group[signs > 0]]
    return labels


def dense_overlap(A):
    degrees = A.sum(axis=1)
    overlap = (A @ A + A) / (np.minimum.outer(degrees, degrees) + 1 - A)
    np.fill_diagonal(overlap, 1)
    return overlap


def non_backtracking_matrix(A):
    tails, heads = np.nonzero(A)
    return ((heads[:, None] == tails) & (tails[:, None] != heads)) * A[tails, heads]
