"""Errors that adapters translate into their host's, and the one warning."""


class DirectedGraphError(ValueError):
    """A method with no directed form was given a directed graph."""


class AmbiguousSidesError(ValueError):
    """The two sides of a bipartite graph cannot be told from its edges."""


class WeightError(ValueError):
    """An edge weight is negative, not finite or not a number."""


class ConvergenceWarning(RuntimeWarning):
    """The eigensolver spent its budget. The result has ``converged=False``."""
