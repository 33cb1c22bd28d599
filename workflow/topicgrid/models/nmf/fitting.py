"""Non-negative matrix factorisation under the generalised Kullback-Leibler divergence.

counts ≈ W H, with H = β and W = θ × each document's length. The best W and H are those of
probabilistic latent semantic analysis (Gaussier and Goutte 2005), so this fits that model by EM.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from topicgrid.kernels.threads import block_map
from topicgrid.models.checks import as_counts, as_training_counts
from topicgrid.models.cvb0 import Cvb0
from topicgrid.models.expected_counts import document_lengths, fold_in
from topicgrid.models.fit import Fit
from topicgrid.models.lda.fitting import LdaFit
from topicgrid.models.stopping import Progress, check_stopping, iterate, range_under

MOMENTUM = 0.98
# EM from a random start settles on the first pattern that it meets. Starting from LDA, whose priors
# then fade as pseudo-counts, leads it to a lower divergence.
AFTER_MERGING = 10  # sweeps of CVB0
FADE = 50  # iterations
FLOOR = 1e-5  # the last pseudo-count: a share of 0 could never grow again
THETA_TOLERANCE = 1e-4


@dataclass(eq=False, repr=False)
class NmfFit(Fit, family="nmf"):
    """A factorisation. The objective is Σ x ln(x / WH) − x + WH, over all cells."""

    sizes: np.ndarray  # (K,), the words that each topic accounts for
    alpha: np.ndarray  # (K,), with η the priors that the start learnt
    eta: float

    minimises: ClassVar[bool] = True

    def infer(self, counts: Any, threads: int = 1) -> np.ndarray:
        """The θ (D, K) of least divergence under a fixed β. An empty row gets 1 / K."""
        counts = as_counts(counts, self.beta.shape[1])
        with block_map(threads) as each:
            return fold_in(counts, self.beta, FLOOR, False, THETA_TOLERANCE, each)[0]

    def smoothed(self) -> LdaFit:
        """The same topics under the start's priors, for predicting held-out words.

        The least divergence leaves most of θ and β at nearly 0. On short documents that predicts
        new words worse than the corpus's frequencies do, and the worse the larger K is.
        """
        beta = self.beta * self.sizes[:, None] + self.eta * self.beta.any(axis=0)
        shared = {field.name: getattr(self, field.name) for field in fields(Fit)}
        return LdaFit(
            **shared | {"beta": beta / beta.sum(axis=1, keepdims=True)},
            alpha=self.alpha,
            eta=self.eta,
        )


def fit_nmf(
    counts: Any,
    k: int,
    seed: int = 1,
    threads: int = 1,
    *,
    max_iter: int = 1000,
    tol: float = 5e-5,
    progress: Progress | None = None,
) -> NmfFit:
    """Fit K topics to `counts` (D, V) from one random start.

    Args:
        counts: Sparse. No row may be empty. A column of zeros gets β = 0.
        threads: Never changes the result.
        tol: The fit stops when the divergence changes by less than this share of itself over ten
            iterations, which with momentum go much further than ten plain updates. 0 runs all
            `max_iter`.
        progress: Called with each iteration's number, from 1, and divergence.
    """
    counts = as_training_counts(counts, k)
    check_stopping(max_iter, tol)
    best, lengths = _saturated_likelihood(counts), document_lengths(counts)
    with block_map(threads) as each:
        start = Cvb0(counts, k, seed, each)
        divergences = (best - likelihood for likelihood in _likelihoods(start))
        rule = range_under(tol, warm_up=FADE, least_size=lengths.sum())
        run = iterate(divergences, max_iter, rule, progress)
        beta, priors = start.state.beta(FLOOR), (start.alpha, start.eta)
        del start, divergences
        theta, likelihood = fold_in(counts, beta, FLOOR, False, THETA_TOLERANCE, each)
    return NmfFit(beta, theta, max(best - likelihood, 0.0), *run, lengths @ theta, *priors)


def _saturated_likelihood(counts: sparse.csr_array) -> float:
    """That of a model which gives each document its own word shares, at a divergence of 0."""
    lengths = document_lengths(counts)
    return float(xlogy(counts.data, counts.data, dtype=float).sum() - xlogy(lengths, lengths).sum())


def _likelihoods(start: Cvb0) -> Iterator[float]:
    for _ in range(AFTER_MERGING):
        start.iterate()
    state = start.state
    for alpha, eta in np.geomspace((start.alpha.mean(), start.eta), FLOOR, FADE):
        yield state.sweep(alpha, eta, False, MOMENTUM).likelihood
    while True:
        yield state.sweep(FLOOR, FLOOR, False, MOMENTUM).likelihood
