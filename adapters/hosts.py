"""The plugin that connects NetworkX, igraph and pandas. It imports none of them unasked."""

import sys
from functools import partial
from importlib import import_module
from typing import Any

from nx_spectral_comm.plugins import hookimpl

#: For each host library: its graph class, and our module whose `to_graph` reads one.
_READERS = {
    "networkx": ("Graph", "nx_spectral_comm.adapters.networkx_reader"),
    "igraph": ("Graph", "nx_spectral_comm.adapters.igraph"),
    "pandas": ("DataFrame", "nx_spectral_comm.adapters.pandas"),
}


@hookimpl
def convert_graph(graph: object, weight: Any, bipartite: bool) -> Any:
    for host, (class_name, reader) in _READERS.items():
        if isinstance(graph, getattr(sys.modules.get(host), class_name, ())):
            return import_module(reader).to_graph(graph, weight, bipartite)
    return None


@hookimpl
def install_into_host(replace: bool) -> None:
    from wrapt import register_post_import_hook

    for host in "networkx", "igraph":
        register_post_import_hook(partial(_install, host, replace), host)


def _install(host: str, replace: bool, _module: object) -> None:
    adapter = import_module(f"nx_spectral_comm.adapters.{host}")
    if hasattr(adapter, "install"):
        adapter.install(replace)
    else:  # The adapter itself is importing its host, so wait for it to finish.
        _WAITING.append((host, replace))


_WAITING: list[tuple[str, bool]] = []


def finish_installing(host: str) -> None:
    """Called at the end of an adapter's import, for an `install` that found it half loaded."""
    for waiting in [entry for entry in _WAITING if entry[0] == host]:
        _WAITING.remove(waiting)
        _install(*waiting, None)
