"""A plugin for NetworkX's own tests: marks those bound to its random stream, counts calls."""

from collections import Counter

import pytest

from nx_spectral_comm.adapters.backend.interface import Interface

ONE_PARTITION = "expects the partition that NetworkX's shuffle gives for one seed"
LEVEL_COUNT = "expects the number of levels that NetworkX's draws give for one seed"
NEED_NETWORKX_STREAM = {
    "test_louvain.py::test_karate_club_partition": ONE_PARTITION,
    "test_louvain.py::test_none_weight_param": ONE_PARTITION,
    "test_louvain.py::test_multigraph": ONE_PARTITION,
    "test_louvain.py::test_undirected_selfloops": ONE_PARTITION,
    "test_louvain.py::test_petersen": ONE_PARTITION,
    "test_leiden.py::test_expected_stable_across_code_changes_cpm": ONE_PARTITION,
    "test_leiden.py::test_weights_matter[modularity]": LEVEL_COUNT,
    "test_leiden.py::test_cpm_node_weights_on_G": LEVEL_COUNT,
}
calls = Counter()


def pytest_configure():
    look_up = Interface.__getattr__

    def counting(self, name):
        function = look_up(self, name)

        def counted(*args, **kwargs):
            calls[name] += 1
            try:
                return function(*args, **kwargs)
            except NotImplementedError:
                calls[name] -= 1
                raise

        return counted

    Interface.__getattr__ = counting


def pytest_collection_modifyitems(items):
    for item in items:
        if reason := NEED_NETWORKX_STREAM.get(f"{item.path.name}::{item.name}"):
            item.add_marker(pytest.mark.xfail(reason=reason))


def pytest_terminal_summary(terminalreporter):
    for name, count in sorted(calls.items()):
        terminalreporter.write_line(f"served {name} {count}")
