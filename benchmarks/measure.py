"""Timing, peak memory and Markdown output. Memory is read from Linux's /proc."""

import ctypes
import gc
import multiprocessing
import re
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import igraph as ig
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.


class Run(NamedTuple):
    result: Any
    seconds: float
    mebibytes: float = np.nan  # Peak resident memory, beyond what was held before.


def _status(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def timed(call: Callable[[], Any], repeats: int = 1) -> Run:
    """The quickest of several calls."""
    runs = []
    for _ in range(repeats):
        started = time.perf_counter()
        runs.append(Run(call(), time.perf_counter() - started))
    return min(runs, key=lambda run: run.seconds)


def measure(call: Callable[[], Any], repeats: int = 1) -> Run:
    """`timed`, with peak memory."""
    gc.collect(1)
    ctypes.CDLL("libc.so.6").malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _status("VmRSS")
    return timed(call, repeats)._replace(mebibytes=round(_status("VmHWM") - before))


def limited(call: Callable[[], Any], seconds: float) -> Run:
    """Measure in a forked child of 16 GiB. It may give "timeout", "refused" or "error"."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def report() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (16 * 2**30,) * 2)
        try:
            sender.send(measure(call))
        except MemoryError:
            sender.send(Run("refused", np.nan))
        except Exception:
            sender.send(Run("error", np.nan))

    child = context.Process(target=report)
    child.start()
    run = receiver.recv() if receiver.poll(seconds) else Run("timeout", seconds)
    child.kill()
    child.join()
    return run


def fresh_memory(call: Callable[[], Any], rehearsal: Callable[[], Any]) -> float:
    """Peak MiB in a child whose threads keep no freed memory, which would hide small needs."""

    def peak() -> float:
        for threshold in _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD:
            ctypes.CDLL("libc.so.6").mallopt(threshold, 2**17)
        rehearsal()
        gc.collect()
        return measure(call).mebibytes

    return float(limited(peak, 600).result)


def geometric_mean(values: Iterable[float]) -> float:
    return float(np.exp(np.nanmean(np.log(list(values)))))


def markdown(rows: Iterable[dict[str, Any]]) -> str:
    def cell(column: str, value: Any) -> str:
        if not isinstance(value, float):
            return str(value)
        if np.isnan(value):
            return ""
        if "Q" in column:
            return f"{value:.6f}"
        return (
            f"{value:.4f}" if re.search("AMI|ARI|overlap", column) else f"{float(f'{value:.3g}'):g}"
        )

    cells = [{column: cell(column, value) for column, value in row.items()} for row in rows]
    return str(pd.DataFrame(cells).fillna("").to_markdown(index=False, disable_numparse=True))


def _edges(A: Any, bipartite: bool) -> Iterator[tuple[int, int, float]]:
    entries = sp.coo_array(A) if bipartite else sp.triu(A)
    targets = entries.col + A.shape[0] * bipartite
    return zip(entries.row.tolist(), targets.tolist(), entries.data.tolist())


def _sides(A: Any, bipartite: bool) -> list[bool]:
    return [False] * A.shape[0] + [True] * A.shape[1] * bipartite


def _is_weighted(A: Any) -> bool:
    return bool(np.any(A.data != 1))


def to_igraph(A: Any, bipartite: bool = False) -> Any:
    sides = _sides(A, bipartite)
    g = ig.Graph(len(sides), [edge[:2] for edge in _edges(A, bipartite)])
    if _is_weighted(A):
        g.es["weight"] = [edge[2] for edge in _edges(A, bipartite)]
    if bipartite:
        g.vs["type"] = sides
    return g


def to_networkx(A: Any, bipartite: bool = False) -> Any:
    sides = _sides(A, bipartite)
    G = nx.empty_graph(len(sides))
    if _is_weighted(A):
        G.add_weighted_edges_from(_edges(A, bipartite))
    else:
        G.add_edges_from(edge[:2] for edge in _edges(A, bipartite))
    if bipartite:
        nx.set_node_attributes(G, dict(enumerate(sides)), "bipartite")
    return G
