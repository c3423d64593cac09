"""Inputs for benchmarks and tests: public networks from a data folder, and generated ones."""

import os
from collections.abc import Iterator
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


def _attachment(size: int, links: int, rng: np.random.Generator) -> Any:
    """Each new node links to ends of earlier edges, which is in proportion to degree."""
    sources = np.arange(size * links) // links
    slots = (rng.random(len(sources)) * 2 * links * sources).astype(int)
    # An odd slot is an earlier edge's target, which may itself be a copy.
    while (copies := slots % 2 == 1).any():
        slots[copies] = slots[slots[copies] // 2]
    return simple_graph(sources, sources[slots // 2], size)


def _grid(edges: int, share_kept: float, rng: np.random.Generator) -> Any:
    side = int((edges / share_kept / 2) ** 0.5)
    grid = np.arange(side**2).reshape(side, side)
    ends = np.array([np.append(grid[:-1], grid[:, :-1]), np.append(grid[1:], grid[:, 1:])])
    return simple_graph(*ends[:, rng.random(ends.shape[1]) < share_kept], side**2)


def kinds_of_graph(edges: int) -> Iterator[tuple[str, Any]]:
    """Six graphs of about so many edges, one at a time. All but the last are connected."""
    rng = np.random.default_rng(0)

    def connected(A: Any) -> Any:
        return largest_component(A, np.zeros(A.shape[0]))[0]

    yield "planted", connected(planted(edges // 5, 8, 10, 0.3, seed=7)[0])
    yield "attachment", _attachment(edges // 4, 4, rng)
    yield "mesh", _grid(edges, 1, rng)
    yield "road-like", connected(_grid(edges, 0.6, rng))
    group = rng.integers(5, size=int((2 * edges) ** 0.5))
    dense = np.triu(rng.random((len(group),) * 2) * (1 + (group == group[:, None])), 1)
    yield "dense weighted", sp.csr_array(dense + dense.T)
    members = rng.integers(edges // 2, size=edges)
    partners = members // 12 * 12 + rng.integers(12, size=edges)
    yield "small components", simple_graph(members, partners, edges // 2 + 12)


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
