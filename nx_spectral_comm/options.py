"""Checks of the options that mean the same in every method."""

import math
import random
from collections.abc import Callable, Collection
from numbers import Integral, Real

import numpy as np

from nx_spectral_comm.arrays import Rng

Seed = int | np.random.Generator | np.random.RandomState | random.Random | None


def check_integer(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, not {value!r}.")


def check_k(k: int | None, size: int) -> None:
    if k is None:
        return
    check_integer("k", k)
    if k > size:
        raise ValueError(f"k={k} is impossible: the graph has {size} nodes. Lower k or omit it.")


def check_number(name: str, value: object, least: float = 0, most: float = math.inf) -> None:
    if not (isinstance(value, Real) and math.isfinite(value) and least <= float(value) <= most):
        allowed = f"from {least} to {most}" if most < math.inf else f"of at least {least}"
        raise ValueError(f"{name} must be a finite number {allowed}, not {value!r}.")


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise ValueError(f"Unknown {name} {value!r}. Choose from {', '.join(map(repr, choices))}.")


def numpy_entropy() -> int:
    return int(np.random.randint(2**31 - 1))


def python_entropy() -> int:
    return random.getrandbits(63)


def generator(seed: Seed, entropy: Callable[[], int] = python_entropy) -> Rng:
    """A private generator. `entropy` is asked only when `seed` is None."""
    if seed is None:
        seed = entropy()
    elif isinstance(seed, random.Random):
        seed = seed.getrandbits(63)
    elif isinstance(seed, np.random.Generator | np.random.RandomState):
        seed = int.from_bytes(seed.bytes(8))
    check_integer("seed", seed, least=0)
    return np.random.default_rng(seed)
