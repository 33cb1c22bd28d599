"""Non-negative matrix factorisation under the generalised Kullback-Leibler divergence.

counts ≈ W H, with H = β and W = θ × each document's length. The best W and H are those of
probabilistic latent semantic analysis (Gaussier and Goutte 2005), so this fits that model by EM.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from topicgrid.models.checks import as_counts, as_training_counts
from topicgrid.models.expected_counts import ExpectedCounts, document_lengths, fold_in
from topicgrid.models.fit import Fit
from topicgrid.models.parallel import block_map
from topicgrid.models.stopping import Progress, iterate

MOMENTUM = 0.95
# EM from a random start settles on the first pattern that it meets. Iterations of LDA's CVB0, then
# of EM with pseudo-counts that fade, lead it to a much lower divergence.
LDA_START, FADE = 30, 40
ALPHA, ETA = 0.1, 0.05
FLOOR = 1e-7  # the last pseudo-count, which keeps every number clear of subnormals
THETA_TOLERANCE = 1e-4


@dataclass(eq=False, repr=False)
class NmfFit(Fit, family="nmf"):
    """A factorisation. The objective is Σ x ln(x / WH) − x + WH, over all cells."""

    minimises: ClassVar[bool] = True

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """The θ (D, K) of least divergence under a fixed β. An empty row gets 1 / K."""
        counts = as_counts(counts, self.beta.shape[1])
        with block_map(threads) as each:
            return fold_in(counts, self.beta, FLOOR, False, THETA_TOLERANCE, each)[0]


def fit_nmf(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = 1e-5,
    progress: Progress | None = None,
) -> NmfFit:
    """Fit K topics to `counts` (D, V) from one random start.

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        threads: Never changes the result.
        tol: The fit stops when the divergence changes by less than this share of itself over ten
            iterations. 0 runs all `max_iter`.
        progress: Called with each iteration's number, from 1, and divergence.
    """
    counts = as_training_counts(counts, k)
    best = _saturated_likelihood(counts)
    with block_map(threads) as each:
        state = ExpectedCounts(counts, k, seed, each)
        divergences = (best - likelihood for likelihood in _likelihoods(state))
        run = iterate(divergences, max_iter, tol, progress, warm_up=FADE)
        beta = state.beta(FLOOR)
        del state, divergences
        theta, likelihood = fold_in(counts, beta, FLOOR, False, THETA_TOLERANCE, each)
    return NmfFit(beta, theta, max(best - likelihood, 0.0), *run)


def _saturated_likelihood(counts: sparse.csr_array) -> float:
    """That of a model which gives each document its own word shares, at a divergence of 0."""
    lengths = document_lengths(counts)
    return float(xlogy(counts.data, counts.data, dtype=float).sum() - xlogy(lengths, lengths).sum())


def _likelihoods(state: ExpectedCounts) -> Iterator[float]:
    for _ in range(LDA_START):
        state.sweep(ALPHA, ETA, True, MOMENTUM)
    for alpha, eta in np.geomspace((ALPHA, ETA), FLOOR, FADE):
        yield state.sweep(alpha, eta, False, MOMENTUM).likelihood
    while True:
        yield state.sweep(FLOOR, FLOOR, False, MOMENTUM).likelihood
