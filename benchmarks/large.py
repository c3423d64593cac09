"""Every graph function on six kinds of large graph."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from benchmarks.kinds import FUNCTIONS, LEGEND, cell, column, interfaces, pairs, table
from benchmarks.measure import Run, limited, markdown, timed, to_igraph, to_networkx

LIMIT, LARGER_LIMIT = 20, 150
QUICK = 10  # Seconds on a million edges. Slower calls are not tried in more costly ways.


def _within_limit(name: str, inputs: list[Any]) -> list[Run]:
    first = limited(partial(FUNCTIONS[name], inputs[0]), LIMIT)
    others = inputs[1:] if first.seconds <= QUICK else []
    return [first, *(limited(partial(FUNCTIONS[name], G), LIMIT) for G in others)]


def _if_promising(smaller: dict[str, list[Run]], name: str, inputs: list[Any]) -> list[Run]:
    if not smaller[name][0].seconds <= QUICK:
        return [Run("not run", 0)]
    return [limited(partial(FUNCTIONS[name], inputs[0]), LARGER_LIMIT)]


def run() -> Iterator[str]:
    smaller = {kind: column(pair, interfaces, _within_limit) for kind, pair in pairs(10**6)}
    yield (
        f"## About 1 million edges\n\n{LEGEND} A timeout is {LIMIT} s. What takes over {QUICK} s "
        "from an array is not run through the other interfaces."
    )
    yield table(smaller)

    larger, hosted = {}, []
    for kind, pair in pairs(10**7):
        larger[kind] = column(pair, lambda A, _: [A], partial(_if_promising, smaller[kind]))
        hosts = to_igraph, to_networkx
        runs = [timed(partial(FUNCTIONS["leiden"], host(pair[0]))) for host in hosts]
        hosted.append({"kind": kind, "leiden": cell(larger[kind]["leiden"] + runs)})
    yield (
        f"## About 10 million edges, from an array\n\nA timeout is {LARGER_LIMIT} s. What took "
        f"over {QUICK} s on 1 million edges is not run. A refusal is for want of more than 16 GiB."
    )
    yield table(larger)
    yield (
        "## About 10 million edges, through each interface\n\nAn interface adds the same "
        "conversion to every function, so one stands for all."
    )
    yield markdown(hosted)
