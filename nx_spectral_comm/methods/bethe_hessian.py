"""Clustering with the Bethe Hessian."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from nx_spectral_comm.arrays import Floats, Labels, Rng, group_count, ratio
from nx_spectral_comm.engine.multilevel import leiden_pass
from nx_spectral_comm.engine.network import undirected_network
from nx_spectral_comm.graphs.matrix import Matrix, SparseMatrix
from nx_spectral_comm.options import Seed, check_integer, check_number
from nx_spectral_comm.results.partition import GIVEN, SpectralPartition
from nx_spectral_comm.spectral.assignment import k_means, unit_rows
from nx_spectral_comm.spectral.blockmodel import BlockModel, posterior
from nx_spectral_comm.spectral.components import Grouping, cluster, undivided
from nx_spectral_comm.spectral.eigensolver import Spectrum, leading_eigenpairs, noise_margin
from nx_spectral_comm.spectral.hessian import MOST_COUNTED, Hessian

_MOST_CANDIDATES = 4


def bethe_hessian(
    G: Any,
    k: int | None = None,
    *,
    r: float | None = None,
    disassortative: bool = False,
    weight: Any = "weight",
    refine: bool = True,
    effort: int = 1,
    seed: Seed = 0,
) -> SpectralPartition:
    """Find groups in a sparse graph, down to the limit of what is detectable.

    The negative eigenvalues of ``H(r) = (r^2 - 1) I - r A + D`` count the groups, and their
    eigenvectors show them (Saade, Krzakala and Zdeborova 2014). By default r is then lowered to
    suit uneven degrees (Dall'Amico, Couillet and Tremblay 2019), and the groups are refined under
    a degree-corrected block model. A graph without structure gives one community.

    Parameters
    ----------
    G
        Any undirected graph that `as_graph` takes. Self-loops are ignored.
    k
        Exactly this many communities. None counts them.
    r
        Fix the parameter, at 1 or more. The default starts from the square root of the mean
        excess degree.
    disassortative
        Use H(-r), to find groups that avoid themselves.
    refine
        False gives the textbook method: k-means on the eigenvectors of H(r).
    effort
        Multiplies the restarts of k-means.
    weight, seed
        As in `leading_eigenvector`.

    Returns
    -------
    SpectralPartition
        `strength` is the posterior probability of a node's group. `eigenvalues` ascend, and are
        those of the Hessian at the starting r, scaled to a unit diagonal, which keeps their signs.
        With ``refine=False`` they are the Hessian's own, and `strength` is the k-means margin.

    Examples
    --------
    >>> nsc.bethe_hessian(nx.karate_club_graph(), weight=None)
    <bethe_hessian: 2 communities in 34 nodes, modularity 0.3715; 2 negative eigenvalues at r = 2.6>
    """
    check_integer("effort", effort)
    if r is not None:
        check_number("r", r, least=1)

    def solve(matrix: Matrix, k: int | None, rng: Rng) -> Grouping:
        problem = _Problem(Hessian(matrix, disassortative), r, rng, effort)
        return problem.refined(k) if refine else problem.textbook(k)

    return cluster(G, k, weight, seed, "bethe_hessian", solve)


class _Candidate(NamedTuple):
    labels: Labels
    model: BlockModel
    r: float
    converged: bool


@dataclass
class _Problem:
    hessian: Hessian
    fixed_r: float | None
    rng: Rng
    effort: int

    def __post_init__(self) -> None:
        self.r = float(self.fixed_r or self.hessian.critical_r)
        self.size = self.hessian.matrix.size

    def _count(self) -> tuple[Spectrum, str]:
        spectrum = self.hessian.negative_part(self.r, self.rng)
        count = spectrum.wanted
        amount = f"{count} or more" if count == MOST_COUNTED else count
        return spectrum, f"{amount} negative eigenvalue{'s' * (count != 1)} at r = {self.r:.3g}"

    def _with_trivial_group(self, count: int) -> int:
        """H(-r) lacks the eigenvector that stands for the whole graph."""
        return max(count + (self.hessian.sign < 0), 1)

    def _columns(self, k: int) -> int:
        return max(k - (self.hessian.sign < 0), 1)

    def textbook(self, k: int | None) -> Grouping:
        reason = GIVEN
        if k is None:
            counted, reason = self._count()
            k = self._with_trivial_group(counted.wanted)
        spectrum = leading_eigenpairs(self.hessian.negated(self.r), self._columns(k), self.rng)
        labels, margins = k_means(self._padded(spectrum.vectors, k), k, self.rng, 3 * self.effort)
        facts = {"eigenvalues": -spectrum.values, "threshold": 0.0, "r": self.r}
        return Grouping(labels, margins, reason, spectrum.converged, facts)

    def _padded(self, vectors: Floats, k: int) -> Floats:
        """Supply the eigenvector that H(-r) lacks."""
        if vectors.shape[1] == k:
            return vectors
        trivial = np.sqrt(self.hessian.degrees / self.hessian.degrees.sum())
        return np.column_stack([trivial.astype(vectors.dtype), vectors])

    def refined(self, k: int | None) -> Grouping:
        hessian, reason, capped = self.hessian, GIVEN, False
        if k is None:
            spectrum, reason = self._count()
            shown, capped = spectrum.all_values[: spectrum.wanted + 1], spectrum.wanted == MOST_COUNTED
            count, spectrum = spectrum.wanted, self._without_chance(spectrum)
            if spectrum.wanted < count:
                reason += f", {count - spectrum.wanted} of them within chance"
            k = self._with_trivial_group(spectrum.wanted)
        else:
            spectrum = leading_eigenpairs(hessian.scaled(self.r), self._columns(k), self.rng)
            shown = spectrum.values
        facts = {"eigenvalues": 1 - shown, "threshold": 0.0, "r": self.r}
        if k == 1:
            return undivided(self.size, reason, spectrum.converged, **facts)
        if capped and hessian.sign > 0 and isinstance(hessian.matrix, SparseMatrix):
            labels = self._by_modularity(hessian.matrix, self._candidate(spectrum, k, self.r).labels)
            strength = ratio(hessian.matrix.inside(labels), hessian.degrees)
            reason += f", too many to count, so modularity merged and split {k} groups"
            return Grouping(labels, strength, reason, spectrum.converged, facts)
        candidates = self._candidates(spectrum, k)
        del spectrum  # Its block is the largest thing in memory.
        best = max(candidates, key=lambda candidate: candidate.model.edge_evidence)
        labels, strength = posterior(hessian.matrix, hessian.degrees, best.labels, k)
        return Grouping(labels, strength, reason, best.converged, facts | {"r": best.r})

    def _by_modularity(self, matrix: SparseMatrix, labels: Labels) -> Labels:
        network = undirected_network(matrix)
        for _ in range(2):
            labels = leiden_pass(network, labels, self.rng)
        return labels

    def _candidate(self, spectrum: Spectrum, k: int, r: float) -> _Candidate:
        points = unit_rows(self._padded(spectrum.vectors, k))
        labels, _ = k_means(points, k, self.rng, RESTARTS * self.effort)
        model = BlockModel.fit(self.hessian.matrix, self.hessian.degrees, labels)
        return _Candidate(labels, model, r, spectrum.converged)

    def _without_chance(self, spectrum: Spectrum) -> Spectrum:
        """Drop eigenvalues that barely cross zero, unless their group pays for its description."""

        def net_evidence(count: int) -> float:
            k = self._with_trivial_group(count)
            if k == 1:
                return 0.0
            model = self._candidate(spectrum._replace(wanted=count), k, self.r).model
            return model.edge_evidence - 0.9 * model.label_cost(self.size)

        count = spectrum.wanted
        while (
            count
            and spectrum.values[count - 1] < 1 + noise_margin(self.size) / 2
            and net_evidence(count) < net_evidence(count - 1)
        ):
            count -= 1
        return spectrum._replace(wanted=count)

    def _candidates(self, spectrum: Spectrum, k: int) -> Iterator[_Candidate]:
        """Partitions at falling r, towards the point where the last eigenvalue vanishes."""
        r = self.r
        yield self._candidate(spectrum, k, r)
        for _ in range(0 if self.fixed_r else _MOST_CANDIDATES - 1):
            lower = self._vanishing_point(spectrum, r)
            if lower > r - 0.1 * (r - 1) or lower >= r:
                return
            degrees, block = self.hessian.degrees, spectrum.all_vectors[:, : spectrum.wanted + 8]
            block *= np.sqrt((degrees + lower**2 - 1) / (degrees + r**2 - 1))[:, None]
            r = lower
            operator = self.hessian.regularised(r)
            spectrum = leading_eigenpairs(operator, spectrum.wanted, self.rng, guess=block)
            yield self._candidate(spectrum, k, r)

    def _vanishing_point(self, spectrum: Spectrum, r: float) -> float:
        """The lesser root of x' H x, a quadratic in r, for the last eigenvector x."""
        diagonal = self.hessian.degrees + (r * r - 1)
        length = float(spectrum.vectors[:, -1] ** 2 @ (1 / diagonal))
        linear, constant = spectrum.values[-1] / r, 1 - r * r * length
        discriminant = linear**2 - 4 * length * constant
        if discriminant < 0:  # It never vanishes: the group is weak, so try a fixed step.
            return float(1 + (r - 1) / 2)
        return float(max((linear - discriminant**0.5) / (2 * length), 1 + (r - 1) / 10))
RESTARTS=2
