"""Inputs for benchmarks and tests: public networks from a data folder, and generated ones."""

import os
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

DATA_VARIABLE = "NX_SPECTRAL_COMM_DATA"


def data_folder() -> Path:
    return Path(os.environ[DATA_VARIABLE])


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(data_folder() / name, sep="\t")


def _columns(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", header=None, dtype={0: str, 1: str}, keep_default_na=False)


def _weights(edges: pd.DataFrame, weighted: bool) -> Any:
    return edges[2].to_numpy(float) if weighted else np.ones(len(edges))


def unipartite(name: str, labels: str | None = None, weighted: bool = False) -> tuple[Any, Any]:
    """The adjacency; and the classes in the file `labels`, with -1 for a node that has none."""
    folder = data_folder() / "unipartite"
    edges = _columns(folder / f"{name}.edges.tsv.gz")
    ends, names = pd.factorize(edges[[0, 1]].to_numpy().ravel())
    ends = ends.astype(np.int32)
    half = sp.csr_array((_weights(edges, weighted), (ends[::2], ends[1::2])), (len(names),) * 2)
    if labels is None:
        return half + half.T, None
    classes = _columns(folder / f"{name}.{labels}.tsv.gz").drop_duplicates(0).set_index(0)[1]
    return half + half.T, pd.factorize(classes.reindex(names))[0]


def bipartite(name: str, weighted: bool = False) -> Any:
    edges = _columns(data_folder() / "bipartite" / f"{name}.edges.tsv.gz")
    ends = tuple(pd.factorize(edges[side])[0].astype(np.int32) for side in (0, 1))
    return sp.csr_array((_weights(edges, weighted), ends))


def largest_component(A: Any, truth: Any) -> tuple[Any, Any]:
    component = sp.csgraph.connected_components(A)[1]
    keep = np.flatnonzero(component == np.bincount(component).argmax())
    return A[keep][:, keep], truth[keep]


class _Side:
    """Nodes with a group and a propensity to link, from which edge ends are drawn."""

    def __init__(self, rng: np.random.Generator, size: int, k: int, tail: float | None) -> None:
        propensity = np.ones(size)
        if tail is not None:
            propensity = np.minimum(rng.pareto(tail, size) + 1, size**0.5 / 3)
        self.rng, self.groups = rng, rng.integers(k, size=size)
        self.order = np.argsort(self.groups, kind="stable").astype(np.int32)
        self.cumulative = propensity[self.order].cumsum()
        bounds = np.append(0, np.bincount(self.groups, propensity, k).cumsum())
        # The extra last interval, which group -1 selects, spans every node.
        self.start, self.span = np.append(bounds[:-1], 0), np.append(np.diff(bounds), bounds[-1])

    def draw(self, groups: Any) -> Any:
        points = self.start[groups] + self.rng.random(len(groups)) * self.span[groups]
        is_even = self.cumulative[-1] == len(self.order)  # Then there is no need to search.
        ranks = points.astype(np.int32) if is_even else self.cumulative.searchsorted(points)
        return self.order[ranks.clip(max=len(self.order) - 1)]


def _planted_edges(left: _Side, right: _Side, count: int, mixing: float) -> tuple[Any, Any]:
    sources = left.draw(np.full(count, -1))
    ignores_groups = left.rng.random(count) < mixing
    return sources, right.draw(np.where(ignores_groups, -1, left.groups[sources]))


def binary(sources: Any, targets: Any, shape: tuple[int, int]) -> Any:
    ends = np.asarray(sources, np.int32), np.asarray(targets, np.int32)
    return sp.csr_array((np.ones(len(sources), bool), ends), shape).astype(float)


def simple_graph(sources: Any, targets: Any, size: int) -> Any:
    keep = sources != targets
    sources, targets = sources[keep], targets[keep]
    return binary(np.append(sources, targets), np.append(targets, sources), (size, size))


def planted(
    size: int, k: int, degree: float, mixing: float, tail: float | None = None, seed: int = 0
) -> tuple[Any, Any]:
    """A graph and its k groups. A share `mixing` of the edges ignores the groups.

    `tail` is the Pareto exponent of the degrees; without it they are Poisson.
    """
    side = _Side(np.random.default_rng(seed), size, k, tail)
    edges = _planted_edges(side, side, int(size * degree / 2), mixing)
    return simple_graph(*edges, size), side.groups


def planted_bipartite(
    p: int, q: int, k: int, edges: int, mixing: float, tail: float | None = None, seed: int = 0
) -> tuple[Any, Any]:
    """A biadjacency, and the groups of its rows followed by its columns."""
    rng = np.random.default_rng(seed)
    rows, columns = _Side(rng, p, k, tail), _Side(rng, q, k, tail)
    matrix = binary(*_planted_edges(rows, columns, edges, mixing), (p, q))
    return matrix, np.append(rows.groups, columns.groups)


def expression(genes: int, samples: int, modules: int, seed: int = 0) -> Any:
    """Samples by genes: modules of uneven size around hidden factors, and a fifth pure noise."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(samples, modules))
    factors[:, 1::4] += factors[:, ::4][:, : factors[:, 1::4].shape[1]]  # Related modules.
    factors /= factors.std(axis=0)
    shares = rng.uniform(1, 4, modules)
    loading = rng.uniform(0.4, 0.95, genes) * rng.choice([-1, 1], genes, p=[0.2, 0.8])
    loading[rng.random(genes) < 0.2] = 0
    signal = factors[:, rng.choice(modules, genes, p=shares / shares.sum())] * loading
    return signal + np.sqrt(1 - loading**2) * rng.normal(size=(samples, genes))
