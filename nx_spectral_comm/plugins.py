"""The pluggy hooks through which built-in and third-party parts are found."""

import warnings
from collections.abc import Callable, Mapping
from functools import cache
from importlib.metadata import entry_points
from typing import Any

import pluggy

_PROJECT = "nx_spectral_comm"
_hookspec = pluggy.HookspecMarker(_PROJECT)
hookimpl = pluggy.HookimplMarker(_PROJECT)

Methods = Mapping[str, Callable[..., Any]]


class Hooks:
    """What a plugin may implement, each marked with ``@nsc.hookimpl``."""

    @_hookspec(firstresult=True)
    def convert_graph(self, graph: object, weight: Any, bipartite: bool) -> Any:
        """Return `graph` as a `Graph`, or None if it is not of your type."""

    @_hookspec
    def register_methods(self) -> Methods | None:
        """Return methods by name. Each takes a graph and returns a Partition or Dendrogram."""

    @_hookspec
    def install_into_host(self, replace: bool) -> None:
        """Put functions on a host library. Overwrite its own only if `replace` is true."""


def _skip(name: str, error: Exception) -> None:
    message = f"Skipping the nx-spectral-comm plugin {name!r}: {error!r}. Upgrade or uninstall it."
    warnings.warn(message, RuntimeWarning, stacklevel=2)


class _Plugins:
    """Calls each plugin on its own, so that a broken one leaves the rest working."""

    def __init__(self) -> None:
        self.manager = pluggy.PluginManager(_PROJECT)
        self.manager.add_hookspecs(Hooks)
        for entry in entry_points(group=_PROJECT):
            try:
                self.manager.register(entry.load(), entry.value)
            except Exception as error:
                self.manager.set_blocked(entry.value)
                _skip(entry.value, error)

    def call(self, hook: str, **arguments: Any) -> list[Any]:
        """The answers other than None, the built-in plugins' first."""
        answers = []
        found = getattr(self.manager.hook, hook).get_hookimpls()
        for one in sorted(found, key=lambda one: not one.plugin_name.startswith(f"{_PROJECT}.")):
            try:
                answer = one.function(*(arguments[name] for name in one.argnames))
                if hook == "register_methods":
                    answer = dict(answer or {})
            except Exception as error:
                rejects_input = hook == "convert_graph" and isinstance(error, ValueError)
                if rejects_input or one.plugin_name.startswith(f"{_PROJECT}."):
                    raise
                self.manager.set_blocked(one.plugin_name)
                _skip(one.plugin_name, error)
                continue
            if answer is not None:
                answers.append(answer)
                if hook == "convert_graph":
                    break
        return answers

    def convert_graph(self, **arguments: Any) -> Any:
        return next(iter(self.call("convert_graph", **arguments)), None)


@cache
def hooks() -> _Plugins:
    """The installed plugins, loaded on first need."""
    return _Plugins()


@cache
def registered_methods() -> Methods:
    """Every method by name. A plugin cannot displace a built-in one."""
    offers = reversed(hooks().call("register_methods"))
    return {name: method for offer in offers for name, method in offer.items()}


def install(replace: bool = False) -> None:
    """Put the methods on ``nx.community`` and ``igraph.Graph``.

    A library that is not imported yet gets them when it is. Nothing is overwritten.

    Parameters
    ----------
    replace
        Also replace ``igraph.Graph.community_leading_eigenvector`` and
        ``nx.community.spectral_modularity_bipartition``, which dispatch cannot reach.

    Examples
    --------
    >>> nsc.install()
    >>> len(nx.community.bethe_hessian_communities(nx.karate_club_graph(), weight=None))
    2
    """
    hooks().call("install_into_host", replace=replace)
