"""Latent Dirichlet allocation by CVB0 (Asuncion et al. 2009), with both priors learnt.

θ_d ~ Dirichlet(α), β_k ~ Dirichlet(η, ..., η), and words are drawn from θ_d β.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from topicgrid.kernels.threads import block_map
from topicgrid.models.checks import as_counts, as_training_counts
from topicgrid.models.concentration import TOLERANCE, measured_sweeps
from topicgrid.models.cvb0 import Cvb0
from topicgrid.models.expected_counts import fold_in
from topicgrid.models.fit import NO_SHARE, Fit
from topicgrid.models.inputs import Inputs
from topicgrid.models.stopping import Progress, check_stopping, iterate, range_under

THETA_TOLERANCE = 1e-3
HIT_WEIGHT = 6  # A keyword counts as this many further tokens, which only its category's topic has.


@dataclass(eq=False, repr=False)
class LdaFit(Fit, family="lda"):
    """An LDA model. The objective is the log probability of each token given all the others."""

    alpha: np.ndarray  # (K,), 0 for a category that is absent
    eta: float
    # (C,) with a codebook: the share of each category's topic that its keywords' tokens take.
    hit_rates: np.ndarray = field(default_factory=lambda: np.empty(0))

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """The mean of θ (D, K) under a fixed β. An empty row gets the prior's."""
        return self._fold_in(as_counts(counts, self.beta.shape[1]), self.beta, threads)

    def infer_from(self, inputs: Inputs, threads: int = 1) -> np.ndarray:
        if not (inputs.guide and len(self.hit_rates)):
            return self.infer(inputs.counts, threads)
        rates = np.eye(len(self.beta), len(self.hit_rates)) * self.hit_rates
        beta = np.hstack([self.beta * (1 - rates.sum(axis=1, keepdims=True)), rates])
        counts = with_hits(as_counts(inputs.counts, self.beta.shape[1]), inputs.guide.hits)
        return self._fold_in(counts, beta, threads)

    def _fold_in(self, counts: sparse.csr_array, beta: np.ndarray, threads: int) -> np.ndarray:
        kept = self.alpha > 0
        with block_map(threads) as each:
            found = fold_in(counts, beta[kept], self.alpha[kept], True, THETA_TOLERANCE, each)[0]
        if kept.all():
            return found
        theta = np.full((len(found), len(kept)), NO_SHARE)
        theta[:, kept] = found
        return theta


def with_hits(counts: sparse.csr_array, hits: Any) -> sparse.csr_array:
    """(D, V + C), with a token for each category's keywords."""
    return as_counts(sparse.hstack([counts, HIT_WEIGHT * as_counts(hits)], "csr"))


def fit_lda(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = TOLERANCE,
    progress: Progress | None = None,
) -> LdaFit:
    """Fit K topics to `counts` (D, V) from one random start.

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        threads: Never changes the result.
        tol: The fit stops when the objective changes by less than this share of itself over ten
            iterations. 0 runs all `max_iter`.
        progress: Called with each iteration's number, from 1, and objective.
    """
    counts = as_training_counts(counts, k)
    check_stopping(max_iter, tol)
    with block_map(threads) as each:
        cvb0 = Cvb0(counts, k, seed, each)
        run = iterate(measured_sweeps(cvb0, counts), max_iter, range_under(tol), progress)
        alpha, eta, beta = cvb0.alpha, cvb0.eta, cvb0.state.beta(cvb0.eta)
        del cvb0
        theta, _ = fold_in(counts, beta, alpha, True, THETA_TOLERANCE, each)
    return LdaFit(beta, theta, float(run.trace[-1]), *run, alpha=alpha, eta=eta)
