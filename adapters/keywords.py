"""The keyword options that the host adapters pass on to the core, for type checkers."""

from typing import TypedDict

from nx_spectral_comm.methods.laplacian import Cut
from nx_spectral_comm.options import Seed


class Options(TypedDict, total=False):
    refine: bool
    effort: int
    seed: Seed


class ModularityOptions(Options, total=False):
    resolution: float


class LaplacianOptions(Options, total=False):
    cut: Cut


class BetheHessianOptions(Options, total=False):
    r: float | None
    disassortative: bool
