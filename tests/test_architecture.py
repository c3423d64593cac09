"""The direction of imports, what importing costs, and what kernels return."""

import ast
import re
from graphlib import TopologicalSorter

from tests.helpers import ROOT, python

PACKAGE = "nx_spectral_comm"
HOSTS = {"networkx", "igraph", "pandas", "dask", "distributed", "matplotlib"}
EDGE = (f"{PACKAGE}.adapters", f"{PACKAGE}.plot", f"{PACKAGE}.__main__")


def imports():
    """Every module's imports, those inside functions too."""
    files = [path.relative_to(ROOT) for path in (ROOT / PACKAGE).rglob("*.py")]
    files += [PACKAGE / path.relative_to(ROOT) for path in (ROOT / "adapters").rglob("*.py")]
    found = {}
    for file in files:
        nodes = list(ast.walk(ast.parse((ROOT / file).read_text())))
        names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        names |= {one.name for node in nodes if isinstance(node, ast.Import) for one in node.names}
        found[".".join(file.with_suffix("").parts)] = names
    return found


def test_the_core_imports_no_adapter_or_host():
    crossings = {
        (module, name)
        for module, names in imports().items()
        for name in names
        if not module.startswith(EDGE) and (name.split(".")[0] in HOSTS or name.startswith(EDGE))
    }
    assert crossings == {(f"{PACKAGE}.results.partition", "pandas")}  # Inside to_pandas().


def test_there_is_no_cycle():
    modules = imports()
    assert set(TopologicalSorter(modules).static_order()) >= set(modules)


def test_no_kernel_returns_arrays_in_a_tuple():
    """That can crash on Ctrl-C."""
    returned = {
        ast.unparse(node.returns)
        for path in (ROOT / PACKAGE).rglob("*.py")
        for node in ast.parse(path.read_text()).body
        if {"kernel", "in_place_kernel"} & {*map(ast.unparse, getattr(node, "decorator_list", []))}
    }
    others = returned - {"None", "Floats", "Ints", "Labels"}
    assert set(re.findall(r"\w+", " ".join(others))) == {"tuple", "bool", "int", "float"}


def loaded_by(code):
    return set(python(code=f"import sys; {code}; print(*sys.modules)").split())


def test_nobody_pays_for_what_they_do_not_use():
    assert not loaded_by("import networkx") & {"numpy", "scipy", "numba", "igraph"}
    assert not loaded_by(f"import {PACKAGE} as n; n.detect([[0, 1], [1, 0]], 'leiden')") & HOSTS
    on_igraph = (
        f"import igraph, {PACKAGE} as n; n.install(); igraph.Graph.Ring(4).community_laplacian()"
    )
    assert "networkx" not in loaded_by(on_igraph)
