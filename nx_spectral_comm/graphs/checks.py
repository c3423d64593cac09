"""Checks that every way of making a graph shares."""

from collections.abc import Callable, Hashable, Iterable
from numbers import Number
from typing import Any

import numpy as np

from nx_spectral_comm.arrays import Floats
from nx_spectral_comm.errors import WeightError
from nx_spectral_comm.runtime.memory import require_memory

_MAX_NODES = 2**31 - 2


def checked_weights(values: Any, edge_at: Callable[[int], tuple[Hashable, Hashable]]) -> Floats:
    """The weights as floats. `edge_at` names the edge at a position, for the error."""

    def refuse(position: int, value: object, remedy: str) -> WeightError:
        return WeightError(
            f"Edge {edge_at(position)!r} has weight {value!r}, but weights must be finite, "
            f"non-negative numbers. {remedy}, or ignore the weights with weight=None."
        )

    try:
        weights = np.asarray(values)
    except ValueError:  # Sequences among the numbers.
        weights = np.fromiter(values, object)
    if weights.dtype.kind not in "biuf" or weights.ndim > 1:
        for position, value in enumerate(values):
            if isinstance(value, complex) or not isinstance(value, Number | np.bool_):
                raise refuse(position, value, "Convert it to a number")
    weights = weights.astype(np.float64, copy=False)
    if len(weights) and not (weights.min() >= 0 and weights.max() < np.inf):
        position = int(np.argmin((weights >= 0) & (weights < np.inf)))
        raise refuse(position, float(weights[position]), "Remove or transform such entries")
    return weights


def missing_attribute(name: object, present: Iterable[object]) -> ValueError:
    others = ", ".join(map(repr, present)) or "no attributes"
    return ValueError(
        f"No edge has the weight attribute {name!r}; edges have {others}. Name one, or pass None."
    )


def check_size(size: int) -> None:
    if size > _MAX_NODES:
        raise ValueError(f"{size} nodes are too many: the limit is {_MAX_NODES}.")
    require_memory(64 * size, f"A graph of {size} nodes", "Number the nodes without gaps.")
